"""Which games have evidence, and which of them and their players it flags. For the admin alone."""

from enum import StrEnum
from math import log
from typing import NamedTuple

from django.db.models import Exists, Max, OuterRef, Q
from django.db.models.expressions import RawSQL

from games.core import counting, ranking
from games.models import Clearance, Evidence, Game, GameQuerySet, Player, Standing, Unweighed
from games.rules import Status
from games.solver import foresight
from games.solver.foresight import (
    FLAWLESS_COST,
    FLAWLESS_GAMES,
    GAME_FLAG,
    PLAYER_FLAG,
    QUICK_COST,
    QUICK_SECONDS,
    WINDOW,
    Logs,
)

GAME_STRENGTH = log(GAME_FLAG)
PLAYER_STRENGTH = log(PLAYER_FLAG)
# Where best play reaches the perfect score too, it is no sign of anything. In SQL, so that it
# starts from the days: no foreign key leads from them to their games.
_PERFECT_GAMES = RawSQL(
    """
    SELECT game.id FROM games_dailyboard board CROSS JOIN games_game game
    WHERE board.perfect > board.par
    AND game.date = board.date AND game.logged_status = %s AND game.score = board.perfect
    """,
    [Status.FINISHED.value],
)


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


class Reason(StrEnum):
    """Why a game or a player is flagged."""

    REROLLS = "The rerolls paid better than chance allows."
    PERFECT = "It equals Perfect, the most that these dice allow."
    QUICK = (
        f"Its choices lost {QUICK_COST} points or fewer, and it took under {QUICK_SECONDS} "
        "seconds, which is quicker than a person can tap."
    )
    FLAWLESS = (
        f"Their choices lost {FLAWLESS_COST} points or fewer in their last {FLAWLESS_GAMES} first "
        "attempts together, which is how consulting a solver looks."
    )


class Weight(NamedTuple):
    evidence: float
    reasons: list[Reason]  # none unless it is flagged

    @property
    def why(self) -> str:
        return " ".join(self.reasons)


def is_flagged_game() -> Q:
    """The query form of the reasons in `of_game`."""
    # As subqueries, so that SQLite starts from these few rows and not from every Daily.
    strong = Evidence.objects.filter(strength__gte=GAME_STRENGTH).values("game")
    quick = Evidence.objects.filter(is_quick=True).values("game")
    return Q(pk__in=strong) | Q(pk__in=quick) | Q(pk__in=_PERFECT_GAMES)


def with_weights(games: GameQuerySet) -> GameQuerySet:
    """Loads all that `of_game` reads, so that a list needs no query for each game."""
    return games.select_related("evidence").annotate(is_perfect=Q(pk__in=_PERFECT_GAMES))


def of_game(game: Game) -> Weight | None:
    """The game's evidence and why it is flagged, or None if it has no evidence that counts.

    A first attempt that a sign-in made a replay keeps its row, which then counts for nothing.
    """
    stored = getattr(game, "evidence", None)
    if stored is None or why_no_evidence(game, game.logged_status):
        return None
    is_perfect = getattr(game, "is_perfect", None)
    if is_perfect is None:
        is_perfect = Game.objects.filter(pk=game.pk, pk__in=_PERFECT_GAMES).exists()
    signs = {
        Reason.REROLLS: stored.strength >= GAME_STRENGTH,
        Reason.PERFECT: is_perfect,
        Reason.QUICK: stored.is_quick,
    }
    return _weight(stored.strength, signs)


def _weight(strength: float, signs: dict[Reason, bool]) -> Weight:
    return Weight(foresight.evidence(strength), [reason for reason in signs if signs[reason]])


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
    cleared = Clearance.objects.in_force().filter(player_id=player_id)
    games = window(player_id).annotate(is_cleared=Exists(cleared.filter(game=OuterRef("pk"))))
    columns = [f"evidence__{name}" for name in Logs._fields]
    rows = list(games.values_list("last_move_at", "review__cost", "is_cleared", *columns))
    if not rows:
        return None
    cleared_at = cleared.filter(game=None).aggregate(latest=Max("made_at"))["latest"]
    new = [row for ended_at, *row in rows if not cleared_at or ended_at > cleared_at]
    costs = [cost for cost, *_ in new[:FLAWLESS_GAMES] if cost is not None]
    return {
        "games": len(rows),
        "strength": Logs.total(row[3:] for row in rows).strength,
        "new_strength": _beyond_one(
            [Logs(*logs) for _, is_cleared, *logs in new if not is_cleared]
        ),
        "is_flawless": len(costs) == FLAWLESS_GAMES and sum(costs) <= FLAWLESS_COST,
    }


def _beyond_one(games: list[Logs]) -> float:
    """The strength of these games together, less the strongest if it has a flag of its own."""
    games = sorted(games, key=lambda logs: logs.strength)
    if games and games[-1].strength >= GAME_STRENGTH:
        games.pop()
    return Logs.total(games).strength


def is_flagged_player() -> Q:
    """The query form of the reasons in `of_player`, for `PlayerEvidence`."""
    strong = Q(strength__gte=PLAYER_STRENGTH, new_strength__gte=PLAYER_STRENGTH)
    return strong | Q(is_flawless=True)


def of_player(player: Player) -> Weight | None:
    stored = getattr(player, "evidence", None)
    if stored is None:
        return None
    signs = {
        Reason.REROLLS: min(stored.strength, stored.new_strength) >= PLAYER_STRENGTH,
        Reason.FLAWLESS: stored.is_flawless,
    }
    return _weight(stored.strength, signs)


def first_attempts(player: Player) -> GameQuerySet:
    """The player's first attempts at Dailies, newest first, however they ended."""
    games = ranking.dailies().filter(counting.first_attempts(), player=player)
    games = with_weights(games).select_related("review").annotate(removed=ranking.is_removed())
    return games.order_by("-date")


def unweighed_count() -> int:
    return Unweighed.objects.count()
