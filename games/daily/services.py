"""Keeps each player's standings, and their week and month totals, equal to what their games say.

Write either with the player locked.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from django.db.models import F, Max, QuerySet
from django.db.models.functions import Coalesce, Greatest

from games.core import counting, ranking
from games.models import DailyBoard, Game, PeriodTotal, Player, Standing
from games.models.game import tried_on
from games.rules.periods import Period, periods_of, total_of
from games.solver.par import day_targets


def ensure_day(day: date) -> None:
    if not DailyBoard.objects.filter(date=day).exists():
        DailyBoard.objects.get_or_create(date=day, defaults=day_targets(day)._asdict())


def is_shown(player_id: int) -> bool:
    return Player.objects.filter(ranking.listed(), pk=player_id).exists()


def expected_standing(player_id: int, day: date) -> dict[str, Any] | None:
    """What the player's `Standing` should hold, or None if they should have none."""
    games = Game.objects.filter(player_id=player_id)
    tries = games.filter(tried_on(day)).count()
    if not tries:
        return None
    scores = games.filter(ranking.ranked_on(day)).aggregate(
        first_score=Max("score", filter=counting.first_attempts()), best_score=Max("score")
    )
    return {"shown": is_shown(player_id), **scores, "tries": tries}


def count_try(game: Game) -> None:
    """Adds a Daily that has just started to its player's tries for the day.

    Call it with the player locked. It reads none of their other games.
    """
    if game.date and game.is_in_time(game.started_at):
        row = Standing.objects.filter(player_id=game.player_id, date=game.date)
        if not row.update(tries=F("tries") + 1):
            refresh_standing(game.player_id, game.date)


def count_result(game: Game) -> None:
    """Puts a Daily that has just finished into its player's standing.

    Call it with the player locked. It reads none of their other games.
    """
    assert game.date is not None
    ranked = Game.objects.filter(ranking.ranked_on(game.date), pk=game.pk)
    for score, is_replay in ranked.values_list("score", counting.replay_column()):
        Standing.objects.filter(player_id=game.player_id, date=game.date).update(
            first_score=F("first_score") if is_replay else score,
            best_score=Greatest(Coalesce("best_score", 0), score),
        )
        if not is_replay:
            _refresh_totals(game.player_id, game.date)


def refresh_standing(player_id: int, day: date) -> None:
    """Rebuilds a standing from the player's games of that day. Call it with the player locked."""
    row = Standing.objects.filter(player_id=player_id, date=day)
    values = expected_standing(player_id, day)
    if values is None:
        row.delete()
    elif not row.update(**values):
        Standing.objects.create(player_id=player_id, date=day, **values)
    _refresh_totals(player_id, day)


def refresh_visibility(player_id: int) -> None:
    shown = is_shown(player_id)
    Standing.objects.filter(player_id=player_id).update(shown=shown)
    _show_totals(player_id, shown)


class Total(NamedTuple):
    total: int
    shown: bool


def stored_totals(player_id: int) -> dict[str, Total]:
    rows = PeriodTotal.objects.filter(player_id=player_id).values_list("period", "total", "shown")
    return {key: Total(total, shown) for key, total, shown in rows}


def expected_totals(player_id: int) -> dict[str, Total]:
    return _added_up(Standing.objects.filter(player_id=player_id))


def _refresh_totals(player_id: int, day: date) -> None:
    """Rebuilds the player's totals for the day's week and month."""
    week, month = periods_of(day)
    days = min(week.first_day, month.first_day), max(week.last_day, month.last_day)
    totals = _added_up(Standing.objects.filter(player_id=player_id, date__range=days))
    _store_totals(player_id, [week.key, month.key], totals)


def rebuild_totals(player_id: int) -> None:
    totals = expected_totals(player_id)
    _store_totals(player_id, {*stored_totals(player_id), *totals}, totals)


def _show_totals(player_id: int, shown: bool) -> None:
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


def _store_totals(player_id: int, keys: Collection[str], totals: dict[str, Total]) -> None:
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
