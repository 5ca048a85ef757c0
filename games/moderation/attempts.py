"""Every attempt at a Daily, ranked or not, as the admin sees them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, When

from games.core import counting
from games.core.ranking import dailies, ranked_on, why_unlisted, why_unranked
from games.daily.leaderboards import Leaderboard
from games.models import DailyBoard, Game, GameQuerySet, Removal, Standing
from games.moderation.evidence import with_weights
from games.rules import Status

_ABOVE_ANY_SCORE = 1_000
SORTS: dict[str, Any] = {
    "score": F("score"),
    "rank": F("rank_order"),
    "gap": Case(When(logged_status=Status.FINISHED, then=-F("score"))),
    "player": F("player__user__folded_username"),
    "attempt": counting.replay_column(),
    "started": F("started_at"),
    "duration": F("logged_end") - F("started_at"),
    "luck": F("review__luck"),
    "cost": F("review__cost"),
    "evidence": Case(When(counting.first_attempts(), then=F("evidence__strength"))),
}


class DaySummary(NamedTuple):
    players: int = 0
    attempts: int = 0
    finished: int = 0
    median: float | None = None  # this and top: of the first attempts on the public leaderboard
    top: int | None = None
    removed: int = 0


class Attempt(NamedTuple):
    game: Game
    first_rank: int | None
    best_rank: int | None
    unranked_because: str
    duration: timedelta | None
    gap: int | None  # to perfect


def summaries(days: Sequence[date]) -> dict[date, DaySummary]:
    firsts: dict[date, Counter[int]] = defaultdict(Counter)
    ranked = Standing.objects.filter(date__in=days, shown=True, first_score__gte=0)
    for day, score, count in ranked.values_list("date", "first_score").annotate(count=Count("*")):
        firsts[day][score] = count
    removals = Removal.objects.in_force().filter(game__date__in=days)
    removed = Counter(removals.values_list("game__date", flat=True))
    counts = (
        dailies()
        .filter(date__in=days)
        .values_list("date")
        .annotate(
            players=Count("player_id", distinct=True),
            attempts=Count("*"),
            finished=Count("pk", filter=Q(logged_status=Status.FINISHED)),
        )
    )
    found = dict.fromkeys(days, DaySummary())
    for day, players, attempts, finished in counts:
        scores = list(firsts[day].elements())
        middle, top = (median(scores), max(scores)) if scores else (None, None)
        found[day] = DaySummary(players, attempts, finished, middle, top, removed[day])
    return found


def stored_days(days: Sequence[date]) -> dict[date, DailyBoard]:
    return DailyBoard.objects.in_bulk(days, field_name="date")


def sorted_attempts(day: date, sort: str, descending: bool) -> GameQuerySet:
    key = SORTS[sort]
    order = key.desc(nulls_last=True) if descending else key.asc(nulls_last=True)
    return dailies().filter(date=day).alias(rank_order=_rank_order(day)).order_by(order, "pk")


def _rank_order(day: date) -> Case:
    """A sort key: ranked first attempts by score, then best replays, and null for the rest."""
    shown = Standing.objects.filter(date=day, player=OuterRef("player"), shown=True)
    is_best = Exists(shown.filter(best_score=OuterRef("score")))
    return Case(
        When(~ranked_on(day), then=None),
        When(counting.first_attempts() & Exists(shown), then=-F("score")),
        When(is_best, then=_ABOVE_ANY_SCORE - F("score")),
    )


def with_owners(games: GameQuerySet) -> GameQuerySet:
    return with_weights(games).select_related("player__user", "review")


def attempts(
    games: Sequence[Game], leaderboards: Sequence[Leaderboard], perfect: int
) -> list[Attempt]:
    first, best = leaderboards
    owners = {game.player_id for game in games}
    rows = Standing.objects.filter(date=first.day, player_id__in=owners)
    best_scores = dict(rows.values_list("player_id", "best_score"))
    removals = Removal.objects.in_force().filter(player_id__in=owners)
    removed: set[tuple[int, int | None]] = set(removals.values_list("player_id", "game_id"))
    found = []
    for game in games:
        because = _unranked_because(game, removed)
        is_best = not because and best_scores.get(game.player_id) == game.score
        found.append(
            Attempt(
                game,
                first.rank_of(game.score)
                if not because and counting.is_first_attempt(game)
                else None,
                best.rank_of(game.score) if is_best else None,
                because,
                game.logged_end - game.started_at if game.logged_end else None,
                perfect - game.score if game.logged_status == Status.FINISHED else None,
            )
        )
    return found


def _unranked_because(game: Game, removals: set[tuple[int, int | None]]) -> str:
    result = why_unranked(game, removed=(game.player_id, game.pk) in removals)
    return result or why_unlisted(game.player, hidden=(game.player_id, None) in removals) or ""
