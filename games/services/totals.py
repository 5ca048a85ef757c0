"""Keeps each player's week and month totals equal to what their standings say.

Write with the player locked. `services.standings` calls this whenever a standing changes.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from games.models import PeriodTotal, Standing
from games.rules.periods import Period, periods_of, total_of


class Total(NamedTuple):
    total: int
    shown: bool


def stored(player_id: int) -> dict[str, Total]:
    rows = PeriodTotal.objects.filter(player_id=player_id).values_list("period", "total", "shown")
    return {key: Total(total, shown) for key, total, shown in rows}


def due(player_id: int) -> dict[str, Total]:
    return _added_up(Standing.objects.filter(player_id=player_id))


def refresh(player_id: int, day: date) -> None:
    """Rebuilds the player's totals for the day's week and month."""
    week, month = periods_of(day)
    days = min(week.first_day, month.first_day), max(week.last_day, month.last_day)
    totals = _added_up(Standing.objects.filter(player_id=player_id, date__range=days))
    _store(player_id, [week.key, month.key], totals)


def rebuild(player_id: int) -> None:
    totals = due(player_id)
    _store(player_id, {*stored(player_id), *totals}, totals)


def set_shown(player_id: int, shown: bool) -> None:
    PeriodTotal.objects.filter(player_id=player_id).update(shown=shown)


def _added_up(standings: QuerySet[Standing]) -> dict[str, Total]:
    scores: dict[Period, list[int]] = defaultdict(list)
    shown = {}
    ranked = standings.exclude(first_score=None).order_by("date")
    for day, score, is_shown in ranked.values_list("date", "first_score", "shown"):
        for period in periods_of(day):
            scores[period].append(score or 0)
            shown[period] = is_shown
    return {each.key: Total(total_of(each, scores[each]), shown[each]) for each in scores}


def _store(player_id: int, keys: Collection[str], totals: dict[str, Total]) -> None:
    if emptied := [key for key in keys if key not in totals]:
        PeriodTotal.objects.filter(player_id=player_id, period__in=emptied).delete()
    PeriodTotal.objects.bulk_create(
        [
            PeriodTotal(player_id=player_id, period=key, **totals[key]._asdict())
            for key in keys
            if key in totals
        ],
        update_conflicts=True,
        unique_fields=["player", "period"],
        update_fields=Total._fields,
    )
