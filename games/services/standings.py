"""Keeps each player's standing on the Daily boards equal to what their games say."""

from datetime import date
from typing import Any

from games.models import DailyBoard, Game, Player, Removal, Standing
from games.rules import daily
from games.solver.marks import marks


def ensure_board(day: date) -> None:
    if not DailyBoard.objects.filter(date=day).exists():
        DailyBoard.objects.get_or_create(date=day, defaults=marks(day)._asdict())


def lock_owner(game: Game) -> int:
    """Locks whoever owns the game now, which a sign-in may have just changed."""
    while not Player.objects.select_for_update().filter(pk=game.player_id).values_list("pk"):
        game.refresh_from_db(fields=["player"])
    return game.player_id


def is_shown(player_id: int) -> bool:
    listed = Player.objects.filter(pk=player_id, listed=True, user__isnull=False)
    hidden = Removal.objects.in_force().filter(player_id=player_id, game=None)
    return listed.exists() and not hidden.exists()


def standing_for(player_id: int, day: date) -> dict[str, Any] | None:
    """What the player's row should hold, or None where they should have none."""
    games = Game.objects.filter(player_id=player_id, date=day, joined_late=False)
    tries = [game for game in games if daily.day_of(game.started_at) == day]
    if not tries:
        return None
    removals = Removal.objects.in_force().filter(player_id=player_id)
    removed = set(removals.values_list("game_id", flat=True))
    ranked = [game for game in tries if game.finished_in_time and game.pk not in removed]
    return {
        "shown": is_shown(player_id),
        "first_score": next((game.score for game in ranked if not game.is_replay), None),
        "best_score": max((game.score for game in ranked), default=None),
        "tries": len(tries),
    }


def refresh(player_id: int, day: date) -> None:
    """Call with the player locked."""
    row = Standing.objects.filter(player_id=player_id, date=day)
    values = standing_for(player_id, day)
    if values is None:
        row.delete()
    elif not row.update(**values):
        Standing.objects.create(player_id=player_id, date=day, **values)


def refresh_visibility(player_id: int) -> None:
    Standing.objects.filter(player_id=player_id).update(shown=is_shown(player_id))
