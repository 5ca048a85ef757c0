"""Weeks and months of Dailies, and how a player's days add up to a place in one."""

import re
from calendar import monthrange
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple, Self

from games.rules import daily
from games.rules.errors import PeriodNotBegun, PeriodTooEarly, UnknownPeriod
from games.rules.ranks import Ranks

_KEY = re.compile("([0-9]{4})-(W?)([0-9]{1,2})")


class Span(StrEnum):
    WEEK = "week"  # as ISO has it: Monday to Sunday, in the year of its Thursday
    MONTH = "month"


# Fewer than the days there are, so that weekends off cost nothing.
DAYS_COUNTED = {Span.WEEK: 5, Span.MONTH: 20}


@dataclass(frozen=True, order=True)
class Period:
    """One week or one month of Dailies."""

    span: Span
    first_day: date

    @classmethod
    def containing(cls, day: date, span: Span) -> Self:
        days_in = day.weekday() if span is Span.WEEK else day.day - 1
        return cls(span, day - timedelta(days=days_in))

    @classmethod
    def named(cls, key: str) -> Self:
        """Reads a period from its key, such as `2026-W52` or `2026-12`."""
        match = _KEY.fullmatch(key.strip().upper())
        if match is None:
            raise UnknownPeriod
        year, number = int(match[1]), int(match[3])
        try:
            if match[2]:
                return cls(Span.WEEK, date.fromisocalendar(year, number, 1))
            return cls(Span.MONTH, date(year, number, 1))
        except ValueError:
            raise UnknownPeriod from None

    def __str__(self) -> str:
        return self.key

    @property
    def key(self) -> str:
        return self.first_day.strftime("%G-W%V" if self.span is Span.WEEK else "%Y-%m")

    @property
    def last_day(self) -> date:
        first = self.first_day
        length = 7 if self.span is Span.WEEK else monthrange(first.year, first.month)[1]
        return first + timedelta(days=length - 1)

    @property
    def days_counted(self) -> int:
        return DAYS_COUNTED[self.span]

    @property
    def previous(self) -> Self:
        return self.containing(self.first_day - daily.DAY, self.span)

    @property
    def next(self) -> Self:
        return self.containing(self.last_day + daily.DAY, self.span)

    @property
    def closes_at(self) -> datetime:
        return daily.closes_at(self.last_day)

    def is_closed(self, now: datetime) -> bool:
        return daily.is_closed(self.last_day, now)

    def exists(self, now: datetime) -> bool:
        """Whether any of its days has had a Daily."""
        return self.first_day <= daily.day_of(now) and self.last_day >= daily.FIRST_DAY

    def check_exists(self, now: datetime) -> None:
        if self.first_day > daily.day_of(now):
            raise PeriodNotBegun(span=self.span, first=self.first_day)
        if not self.exists(now):
            raise PeriodTooEarly(span=self.span, first=daily.FIRST_DAY)


def periods_of(day: date) -> list[Period]:
    """The week and the month that the day is in."""
    return [Period.containing(day, span) for span in Span]


class Entrant(NamedTuple):
    player_id: int
    name: str
    scores: Mapping[date, int]  # their ranked first attempts in the period
    away: Collection[date] = ()  # these add to their total, but they were off those leaderboards

    @property
    def contested(self) -> dict[date, int]:
        return {day: score for day, score in self.scores.items() if day not in self.away}


class Opposition(NamedTuple):
    """What a place depends on in everyone else's scores."""

    totals: Mapping[int, int]  # how many players have each
    tops: Mapping[date, int]  # each day's highest first attempt


class PeriodPlace(NamedTuple):
    rank: int
    name: str
    total: int
    days: int
    wins: int
    player_id: int
    average: float  # over all of its days


def total_of(period: Period, scores: Iterable[int]) -> int:
    return sum(sorted(scores, reverse=True)[: period.days_counted])


def places(
    period: Period, entrants: Collection[Entrant], opposition: Opposition | None = None
) -> list[PeriodPlace]:
    """Ranks the entrants by their totals, best first. Equal totals share a rank.

    They are ranked against each other, unless an `opposition` is given. Then they may be a page of
    it, or somebody outside it, who gets the place that they would take.
    """
    opposition = opposition or _opposition_of(period, entrants)
    totalled = [(total_of(period, each.scores.values()), each) for each in entrants if each.scores]
    totalled.sort(key=lambda pair: (-pair[0], pair[1].player_id))
    ranks, found = Ranks(opposition.totals), []
    for total, each in totalled:
        wins = sum(score >= opposition.tops.get(day, 0) for day, score in each.contested.items())
        days, average = len(each.scores), fmean(each.scores.values())
        found.append(
            PeriodPlace(ranks.of(total), each.name, total, days, wins, each.player_id, average)
        )
    return found


def _opposition_of(period: Period, entrants: Collection[Entrant]) -> Opposition:
    tops: dict[date, int] = {}
    for entrant in entrants:
        for day, score in entrant.contested.items():
            tops[day] = max(score, tops.get(day, 0))
    return Opposition(Counter(total_of(period, each.scores.values()) for each in entrants), tops)
