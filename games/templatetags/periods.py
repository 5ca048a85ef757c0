from datetime import date

from django import template
from django.contrib.humanize.templatetags import humanize

from games.rules.periods import Period, Span

register = template.Library()


@register.filter
def period(day: date, span: str) -> str:
    """The key of the week or month that the day is in."""
    return Period.containing(day, Span(span)).key


# Kept for released programs: use Django's `ordinal`.
@register.filter
def ordinal(rank: int) -> str:
    return str(humanize.ordinal(rank))
