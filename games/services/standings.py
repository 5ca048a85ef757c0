"""Keeps each player's standing on the Daily boards equal to what their games say."""

from datetime import date
from typing import Any

from django.db.models import F, Max
from django.db.models.functions import Coalesce, Greatest

from games.core import counting, ranking
from games.models import DailyBoard, Game, Player, Standing
from games.models.game import tried_on
from games.services import totals
from games.solver.par import day_targets


def ensure_board(day: date) -> None:
    if not DailyBoard.objects.filter(date=day).exists():
        DailyBoard.objects.get_or_create(date=day, defaults=day_targets(day)._asdict())


def is_shown(player_id: int) -> bool:
    return Player.objects.filter(ranking.listed(), pk=player_id).exists()


def standing_for(player_id: int, day: date) -> dict[str, Any] | None:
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
            refresh(game.player_id, game.date)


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
            totals.refresh(game.player_id, game.date)


def refresh(player_id: int, day: date) -> None:
    """Rebuilds a standing from the player's games of that day. Call it with the player locked."""
    row = Standing.objects.filter(player_id=player_id, date=day)
    values = standing_for(player_id, day)
    if values is None:
        row.delete()
    elif not row.update(**values):
        Standing.objects.create(player_id=player_id, date=day, **values)
    totals.refresh(player_id, day)


def refresh_visibility(player_id: int) -> None:
    shown = is_shown(player_id)
    Standing.objects.filter(player_id=player_id).update(shown=shown)
    totals.set_shown(player_id, shown)
