"""Finding one game: by its id, the one waiting, or the best."""

from datetime import date, datetime
from uuid import UUID

from games.models import Game, GameQuerySet, Identity
from games.rules import MODES, Mode, Status

DEFAULT_MODE = MODES["traditional"]


def owned_game(who: Identity, uuid: UUID) -> Game | None:
    """`Game.objects.of(who).filter(uuid=uuid)`, in SQL because every move begins with it."""
    found = Game.objects.raw(
        "SELECT game.* FROM games_game game JOIN games_player player ON player.id = game.player_id"
        " WHERE game.uuid = %s AND (player.user_id = %s OR player.guest_key = %s)",
        [uuid.hex, who.user_id, who.guest_key],
    )
    return next(iter(found), None)


def waiting_game(games: GameQuerySet, mode: Mode, day: date | None, now: datetime) -> Game | None:
    open_games = games.with_status(Status.PLAYING, now).filter(mode=mode.key, date=day)
    return open_games.order_by("last_move_at", "pk").last()


def mode_played_last(games: GameQuerySet) -> Mode:
    key = games.order_by("-last_move_at", "-pk").values_list("mode", flat=True).first()
    return MODES[key] if key else DEFAULT_MODE


def latest_names(games: GameQuerySet, mode: Mode) -> list[str]:
    latest = games.filter(mode=mode.key).order_by("-started_at").values_list("names", flat=True)
    return latest.first() or []


def best_game(games: GameQuerySet, now: datetime) -> Game | None:
    """Every page that shows a best asks this, so they all agree. The earlier game keeps a tie."""
    return games.finished(now).filter(coached=False).order_by("-score", "started_at").first()
