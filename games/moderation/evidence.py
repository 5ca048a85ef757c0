"""Which games have evidence of foresight, and what is stored of it. Only the admin may show it."""

from enum import StrEnum
from math import log
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q

from games.core import counting, ranking
from games.models import Clearance, Game, GameQuerySet, Player, Standing, Unweighed
from games.rules import Status
from games.solver import foresight
from games.solver.foresight import GAME_FLAG, PLAYER_FLAG, WINDOW, Logs

GAME_STRENGTH = log(GAME_FLAG)
PLAYER_STRENGTH = log(PLAYER_FLAG)


class NoEvidence(StrEnum):
    NOT_A_DAILY = "not a Daily"
    IMPORTED = "imported"
    UNFINISHED = "unfinished"
    REPLAY = "replay"  # its player is meant to know the dice


def why_no_evidence(game: Game, logged_status: str) -> NoEvidence | None:
    """Why the game has no evidence of foresight, if it has none.

    The status is passed separately, so that a move can ask before it is stored.
    """
    if game.date is None:
        return NoEvidence.NOT_A_DAILY
    if game.imported:
        return NoEvidence.IMPORTED
    if logged_status != Status.FINISHED:
        return NoEvidence.UNFINISHED
    return None if counting.is_first_attempt(game) else NoEvidence.REPLAY


def has_evidence() -> Q:
    finished_daily = Q(date__isnull=False, logged_status=Status.FINISHED)
    return counting.first_attempts() & counting.played_here() & finished_daily


class Weight(NamedTuple):
    evidence: float
    flagged: bool


def of_game(game: Game) -> Weight | None:
    """The game's evidence and whether it is flagged, or None if it has none that counts.

    A first attempt that a sign-in made a replay keeps its row, which then counts for nothing.
    """
    stored = getattr(game, "evidence", None)
    if stored is None or why_no_evidence(game, game.logged_status):
        return None
    return Weight(foresight.evidence(stored.strength), stored.strength >= GAME_STRENGTH)


def ranked_first_attempts() -> GameQuerySet:
    """The ranked first attempts that have been weighed.

    A standing has a first score only if that attempt ranks.
    """
    standing = Standing.objects.filter(
        player=OuterRef("player"), date=OuterRef("date"), first_score__isnull=False
    )
    return Game.objects.filter(has_evidence(), Exists(standing), evidence__isnull=False)


def window(player_id: int) -> GameQuerySet:
    """The games that a player's evidence covers."""
    return ranked_first_attempts().filter(player_id=player_id).order_by("-date")[:WINDOW]


def expected_for_player(player_id: int) -> dict[str, float] | None:
    """What the player's `PlayerEvidence` should hold, or None if they should have none."""
    columns = [f"evidence__{name}" for name in Logs._fields]
    rows = list(window(player_id).values_list("last_move_at", *columns))
    if not rows:
        return None
    clearances = Clearance.objects.in_force().filter(player_id=player_id, game=None)
    cleared_at = clearances.aggregate(latest=Max("made_at"))["latest"]
    new = [logs for ended_at, *logs in rows if not cleared_at or ended_at > cleared_at]
    return {
        "games": len(rows),
        "strength": Logs.total(logs for _, *logs in rows).strength,
        "new_strength": Logs.total(new).strength,
    }


def of_player(player: Player) -> Weight | None:
    stored = getattr(player, "evidence", None)
    if stored is None:
        return None
    return Weight(foresight.evidence(stored.strength), stored.strength >= PLAYER_STRENGTH)


def first_attempts(player: Player) -> GameQuerySet:
    """The player's first attempts at Dailies, newest first, however they ended."""
    games = ranking.dailies().filter(counting.first_attempts(), player=player)
    games = games.select_related("review", "evidence").annotate(removed=ranking.is_removed())
    return games.order_by("-date")


def unweighed_count() -> int:
    return Unweighed.objects.count()
