"""Stored evidence of foresight, for a game and for a player. Only the admin may show it."""

from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef

from games.core import counting, ranking
from games.models import Clearance, Game, GameQuerySet, Player, Standing, Unweighed
from games.policies import weighing
from games.solver import foresight
from games.solver.foresight import WINDOW, Logs


class Weight(NamedTuple):
    evidence: float
    flagged: bool


def of_game(game: Game) -> Weight | None:
    """The game's evidence and whether it is flagged, or None if it has none that counts.

    A first attempt that a sign-in made a replay keeps its row, which then counts for nothing.
    """
    stored = getattr(game, "evidence", None)
    if stored is None or weighing.why_no_evidence(game, game.logged_status):
        return None
    return Weight(foresight.evidence(stored.strength), stored.strength >= weighing.GAME_STRENGTH)


def ranked_first_attempts() -> GameQuerySet:
    """The ranked first attempts that have been weighed.

    A standing has a first score only if that attempt ranks.
    """
    standing = Standing.objects.filter(
        player=OuterRef("player"), date=OuterRef("date"), first_score__isnull=False
    )
    return Game.objects.filter(weighing.has_evidence(), Exists(standing), evidence__isnull=False)


def window(player_id: int) -> GameQuerySet:
    """The games that a player's evidence covers."""
    return ranked_first_attempts().filter(player_id=player_id).order_by("-date")[:WINDOW]


def due_for_player(player_id: int) -> dict[str, float] | None:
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
    return Weight(foresight.evidence(stored.strength), stored.strength >= weighing.PLAYER_STRENGTH)


def first_attempts(player: Player) -> GameQuerySet:
    """The player's first attempts at Dailies, newest first, however they ended."""
    games = Game.objects.filter(counting.first_attempts(), player=player, date__isnull=False)
    games = games.select_related("review", "evidence").annotate(removed=ranking.is_removed())
    return games.order_by("-date")


def unweighed_count() -> int:
    return Unweighed.objects.count()
