"""The arithmetic of a week's or a month's table."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from statistics import fmean
from typing import NamedTuple

from games.rules.periods import Period
from games.rules.ranks import Ranks


class Entrant(NamedTuple):
    player_id: int
    name: str
    scores: Mapping[date, int]  # their ranked first attempts in the period
    since: date = date.min  # earlier days add to their total, but they were not on those boards

    @property
    def contested(self) -> dict[date, int]:
        return {day: score for day, score in self.scores.items() if day >= self.since}


class Field(NamedTuple):
    """What a place depends on in everyone else's scores."""

    totals: Mapping[int, int]  # how many players have each
    tops: Mapping[date, int]  # each day's highest first attempt


class Place(NamedTuple):
    rank: int
    name: str
    total: int
    days: int
    wins: int
    player_id: int
    average: float = 0.0  # over all of its days


def total_of(period: Period, scores: Iterable[int]) -> int:
    return sum(sorted(scores, reverse=True)[: period.days_counted])


def places(
    period: Period, entrants: Collection[Entrant], field: Field | None = None
) -> list[Place]:
    """Ranks the entrants by their totals, best first. Equal totals share a rank.

    The entrants are the whole field unless one is given. Then they may be a page of it, or somebody
    outside it, who gets the place that they would take.
    """
    field = field or _field_of(period, entrants)
    totalled = [(total_of(period, each.scores.values()), each) for each in entrants if each.scores]
    totalled.sort(key=lambda pair: (-pair[0], pair[1].player_id))
    ranks, found = Ranks(field.totals), []
    for total, each in totalled:
        wins = sum(score >= field.tops.get(day, 0) for day, score in each.contested.items())
        days, average = len(each.scores), fmean(each.scores.values())
        found.append(Place(ranks.of(total), each.name, total, days, wins, each.player_id, average))
    return found


def _field_of(period: Period, entrants: Collection[Entrant]) -> Field:
    tops: dict[date, int] = {}
    for entrant in entrants:
        for day, score in entrant.contested.items():
            tops[day] = max(score, tops.get(day, 0))
    return Field(Counter(total_of(period, each.scores.values()) for each in entrants), tops)
