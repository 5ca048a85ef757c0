"""Finding one game: by its id, the one waiting, or the best."""

from datetime import date, datetime
from uuid import UUID

from games import sql
from games.models import Game, GameQuerySet, Identity
from games.rules import MODES, Mode, Status

DEFAULT_MODE = MODES["traditional"]


def owned_game(who: Identity, uuid: UUID) -> Game | None:
    [(column, value)] = who.lookup().items()
    owner = f"SELECT id FROM games_player WHERE {column} = %s"
    return sql.get(Game, f"WHERE uuid = %s AND player_id = ({owner})", [uuid.hex, value])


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
