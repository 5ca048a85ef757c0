"""Finds a player's games, and says whose a game is."""

from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q
from django.utils.timezone import get_current_timezone
from django.utils.translation import gettext_noop

from games.core import counting
from games.core.log import packed_log_column, unpacked
from games.lib import sql, time
from games.models import Challenge, DailyBoard, Game, GameQuerySet, Identity, Player, PracticeSet
from games.rules import MODES, LogEntry, Mode, Status, mode_named
from games.rules.translation import StandIn
from games.solver.par import Targets, day_targets

DEFAULT_MODE = MODES["traditional"]
_GUEST_WITH_KEY = """
    SELECT p.id FROM games_guestkey k JOIN games_player p ON p.id = k.player_id
    WHERE k.digest = %s AND p.user_id IS NULL
"""


class Snapshot(NamedTuple):
    """A game and its log, read together."""

    game: Game
    log: list[LogEntry]
    # Taken before the read. A later time could show a Rush as over that was paused in between.
    now: datetime


def owned_snapshot(who: Identity, uuid: UUID) -> Snapshot | None:
    """Returns the visitor's game with its log, or None if they own no such game.

    It takes one statement, since every move begins with it. So a guest may go by any of their keys.
    """
    [(column, value)], now = who.lookup().items(), time.now()
    # Given the player's id, PostgreSQL may look through all of their games for this one.
    owns, values = f"(SELECT {column} FROM games_player WHERE id = player_id) = %s", [value]
    if not who.user_id:
        owns, values = f"({owns} OR player_id = ({_GUEST_WITH_KEY}))", [value, value]
    clauses = f"WHERE uuid = %s AND {owns}"
    game, packed = sql.get_with(Game, packed_log_column(), clauses, [uuid.hex, *values])
    return Snapshot(game, unpacked(packed), now) if game else None


def owned_game(who: Identity, uuid: UUID) -> Game | None:
    snapshot = owned_snapshot(who, uuid)
    return snapshot.game if snapshot else None


def games_of(who: Identity) -> GameQuerySet:
    return Game.objects.of(who)


def has_record(who: Identity) -> bool:
    """Says whether the site holds an account, a game, practice or a challenge for this player."""
    return (
        who.user_id is not None
        or games_of(who).exists()
        or PracticeSet.objects.filter(**who.lookup("player__")).exists()
        or Challenge.objects.filter(**who.lookup("maker__")).exists()
    )


def waiting_game(games: GameQuerySet, mode: Mode, day: date | None, now: datetime) -> Game | None:
    open_games = games.with_status(Status.PLAYING, now).filter(
        mode=mode.key, date=day, for_challenge=False
    )
    return open_games.order_by("last_move_at", "pk").last()


def game_to_resume(games: GameQuerySet, mode: Mode, day: date | None, now: datetime) -> Game | None:
    """The mode's waiting game. `two_player` and `party` share a board, and find each other's.

    The menu's Party asks for `two_player`, which takes the one that was played last.
    """
    others = [mode_named(key) for key in mode.interchangeable_keys if key != mode.key]
    waiting = filter(None, (waiting_game(games, each, day, now) for each in (mode, *others)))
    if mode.is_party:
        return next(waiting, None)
    return max(waiting, key=lambda game: (game.last_move_at, game.pk), default=None)


def first_attempt(games: GameQuerySet, day: date) -> Game | None:
    """The first attempt at the day's Daily among one player's games, if they have tried it."""
    return games.filter(counting.first_attempts(), date=day).order_by("date").first()


def has_finished_daily(who: Identity, day: date) -> bool:
    return games_of(who).filter(date=day, logged_status=Status.FINISHED).exists()


def own_attempt_at(who: Identity, game: Game) -> Game | None:
    """The reader's first attempt at this game's Daily, or their entry in its challenge."""
    if game.date:
        return first_attempt(games_of(who), game.date)
    entries = games_of(who).filter(counting.first_attempts(), challenge=game.challenge_id)
    return entries.first() if game.challenge_id else None


def mode_played_last(games: GameQuerySet) -> Mode:
    game = played_last(games)
    return game.mode_rules if game else DEFAULT_MODE


def played_last(games: GameQuerySet, *, after: datetime | None = None) -> Game | None:
    """The game with the latest move, or with `after`, the latest move since then.

    With `after`, a paused game is passed over: its pause was logged as the player left it.
    """
    if after:
        pausing = [key for key, mode in MODES.items() if mode.can_pause]
        paused = Q(mode__in=pausing, logged_status=Status.PLAYING, deadline=None)
        games = games.filter(~paused, last_move_at__gt=after)
    return games.order_by("-last_move_at", "-pk").first()


def latest_shared_game(games: GameQuerySet, mode: Mode, rematch: UUID | None) -> Game | None:
    """The earlier game whose names and card an empty board offers.

    For `two_player`, that may be any party.
    """
    keys = [mode.key] if mode.is_party else mode.interchangeable_keys
    games = games.filter(uuid=rematch) if rematch else games
    return games.filter(mode__in=keys).order_by("started_at", "pk").last()


def best_game(games: GameQuerySet, now: datetime) -> Game | None:
    """The highest finished game that may be a best. The earlier game keeps a tie."""
    return (
        games.finished(now).filter(counting.may_be_best()).order_by("-score", "started_at").first()
    )


def started_between(games: GameQuerySet, since: date | None, until: date | None) -> GameQuerySet:
    """The games started from `since` to `until`, both included, in the visitor's zone."""
    if since:
        games = games.filter(started_at__gte=_begins(since))
    if until:
        games = games.filter(started_at__lt=_begins(until, days_later=1))
    return games


def _begins(day: date, days_later: int = 0) -> datetime:
    # The calendar's first and last days have no equal in every zone.
    day = sorted([date(2, 1, 1), day, date(9998, 1, 1)])[1] + timedelta(days_later)
    return datetime.combine(day, datetime.min.time(), get_current_timezone())


def targets_of(day: date) -> Targets:
    """The day's par and perfect score, as its first game stored them, or else worked out."""
    stored = DailyBoard.objects.filter(date=day).values_list("par", "perfect").first()
    return Targets(*stored) if stored else day_targets(day)


def is_player(player: Player | None, who: Identity) -> bool:
    [(column, value)] = who.lookup().items()
    return player is not None and getattr(player, column) == value


def name_of(player: Player | None, as_guest: str) -> str:
    if player is None:
        return StandIn(gettext_noop("Someone"))
    return player.user.username if player.user else as_guest or StandIn(gettext_noop("A guest"))
