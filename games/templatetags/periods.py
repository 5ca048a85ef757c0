from datetime import date

from django import template

from games.rules.periods import Period, Span

register = template.Library()


@register.filter
def period(day: date, span: str) -> str:
    """The key of the week or month that the day is in."""
    return Period.containing(day, Span(span)).key
