"""A player's games added up by day. Each day's key is its ISO date."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Case, When
from django.utils.timezone import get_current_timezone

from games.core import counting
from games.lib.formatting import instant
from games.models import GameQuerySet
from games.models.game import has_status
from games.rules import Status, daily


class Day(NamedTuple):
    finished: int = 0
    yachts: int = 0
    counted: int = 0  # games whose choices count
    cost: float = 0  # of those together


def add_days(so_far: Mapping[str, Any], games: GameQuerySet, now: datetime) -> dict[str, Day]:
    """Adds each game to the day on which it was started, in the visitor's zone."""
    days, zone = {key: Day(*each) for key, each in so_far.items()}, get_current_timezone()
    finished = has_status(Status.FINISHED, now) & counting.played_by_owner()
    for started_at, is_finished, yachts, cost in games.values_list(
        "started_at",
        Case(When(finished, then=1), default=0),
        "yachts",
        Case(When(counting.choices_counted(), then="review__cost")),
    ):
        key = str(started_at.astimezone(zone).date())
        day = days.get(key, Day())
        days[key] = Day(
            day.finished + is_finished,
            day.yachts + yachts,
            day.counted + (cost is not None),
            day.cost + (cost or 0),
        )
    return days


def add_daily_ends(so_far: Mapping[str, list[str]], games: GameQuerySet) -> dict[str, list[str]]:
    """Keeps the first and last time that each Daily was finished in time, for the day streak."""
    ends, finished = dict(so_far), games.filter(date__isnull=False, logged_status=Status.FINISHED)
    for day, started_at, ended_at in finished.values_list("date", "started_at", "logged_end"):
        if day and ended_at and daily.in_time(day, started_at, ended_at):
            times = [*ends.get(str(day), ()), instant(ended_at)]
            ends[str(day)] = [min(times), max(times)]
    return ends


def as_times(ends: Mapping[str, list[str]]) -> dict[date, list[datetime]]:
    return {date.fromisoformat(day): [*map(datetime.fromisoformat, ends[day])] for day in ends}
