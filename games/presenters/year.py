"""A year's calendar of the days on which a player finished a game."""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from games.queries.days import Day
from games.rules import Refusal

_BUSY = 3  # games in a day, for the strongest colour


class NoSuchYear(Refusal):
    sentence = "Your record has no such year. It runs from {first} to {last}."


class CalendarMonth(NamedTuple):
    first_day: date
    last_day: date
    played: int  # days
    paths: list[tuple[int, str]]  # a shade, and a dot for each of its days on a grid of 7 by 6


class Year(NamedTuple):
    number: int
    earlier: int | None
    later: int | None
    played: int  # days
    months: list[CalendarMonth]


def year_of(days: Sequence[Day], number: int | None, today: date) -> Year | None:
    """The calendar of that year or of this one, or None before any game."""
    first, last = min(days[0].day, today).year if days else today.year, today.year
    number = last if number is None else number
    if not first <= number <= last:
        raise NoSuchYear(first=first, last=last)
    games = {each.day: each.finished for each in days if each.finished}
    if not games:
        return None
    months = [_month(date(number, month, 1), games) for month in range(1, 13)]
    earlier, later = (year if first <= year <= last else None for year in (number - 1, number + 1))
    return Year(number, earlier, later, sum(month.played for month in months), months)


def _month(first_day: date, games: Mapping[date, int]) -> CalendarMonth:
    weekday, length = monthrange(first_day.year, first_day.month)
    counts = [games.get(first_day.replace(day=day + 1), 0) for day in range(length)]
    paths: dict[int, str] = defaultdict(str)
    for square, count in enumerate(counts, start=weekday):
        paths[min(count, _BUSY)] += f"M{square % 7} {square // 7}h0"
    played = length - counts.count(0)
    return CalendarMonth(first_day, first_day.replace(day=length), played, list(paths.items()))
