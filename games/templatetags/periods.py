from datetime import date

from django import template

from games.rules.periods import Period, Span

register = template.Library()


@register.filter
def period(day: date, span: str) -> str:
    """The key of the week or month that the day is in."""
    return Period.containing(day, Span(span)).key


@register.filter
def ordinal(rank: int) -> str:
    ending = "th" if 11 <= rank % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank:,}{ending}"
