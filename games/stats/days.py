"""A player's games added up by day, in the visitor's zone."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.db import connection
from django.db.models import Case, Count, DateField, Func, Sum, Value, When
from django.db.models.functions import Left, TruncDate
from django.utils.timezone import get_current_timezone

from games.core import counting
from games.models import GameQuerySet
from games.models.game import has_status
from games.rules import Status, daily

_QUARTER = timedelta(minutes=15)  # clocks change on one


class Day(NamedTuple):
    day: date
    finished: int
    yachts: int
    counted: int  # games whose choices count
    cost: float | None  # of those together


def days_played(games: GameQuerySet, now: datetime) -> list[Day]:
    """Each day on which a game was started, oldest first."""
    first = games.order_by("started_at").values_list("started_at", flat=True).first()
    if first is None:
        return []
    rows = games.values_list(_local_day(first, now)).annotate(
        finished=Count("pk", filter=has_status(Status.FINISHED, now) & counting.played_by_owner()),
        all_yachts=Sum("yachts"),
        counted=Count("review__cost", filter=counting.choices_counted()),
        cost=Sum("review__cost", filter=counting.choices_counted()),
    )
    return sorted(Day(*row) for row in rows)


def _local_day(since: datetime, until: datetime) -> Func:
    """The date on which a game started, in the visitor's zone.

    On SQLite, Django's own function calls Python for every row, and takes several times as long.
    """
    if connection.vendor != "sqlite":
        return TruncDate("started_at")
    earlier = [
        When(started_at__lt=change, then=_shift(change - _QUARTER))
        for change in _clock_changes(since, until)
    ]
    shift = Case(*earlier, default=_shift(until))
    # Cut to whole seconds, which SQLite would round up across midnight.
    return Func(Left("started_at", 19), shift, function="date", output_field=DateField())


def _shift(moment: datetime) -> Value:
    return Value(f"{_offset(moment).total_seconds():+.0f} seconds")


def _offset(moment: datetime) -> timedelta:
    return moment.astimezone(get_current_timezone()).utcoffset() or timedelta()


def _clock_changes(since: datetime, until: datetime) -> Iterator[datetime]:
    moment, week = daily.opens_at(daily.day_of(since)), 7 * daily.DAY
    while moment < until:
        offset = _offset(moment)
        if _offset(moment + week) == offset:
            moment += week
            continue
        for step in (daily.DAY, _QUARTER):
            while _offset(moment + step) == offset:
                moment += step
        moment += _QUARTER
        if moment <= until:
            yield moment
