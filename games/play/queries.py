"""What a game is set against: the player's bests, and earlier games between the same names."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Avg, Max, Q, Sum

from games.core import counting
from games.core.games import best_game, first_attempt
from games.lib import names
from games.models import Claim, Game, Identity, Move
from games.models.game import end_column, played_as
from games.rules import Mode, Status


class DayScores(NamedTuple):
    has_tried: bool
    first: int | None  # None unless the first attempt was finished
    best: int | None


class Earlier(NamedTuple):
    """A mode's figures as they stood when a game ended."""

    best: int | None  # None until a game without hints is finished
    average: float | None  # None until any is


def best_score(who: Identity, mode: Mode, now: datetime) -> int | None:
    games = Game.objects.of(who).filter(counting.in_mode_figures(), played_as(mode))
    best = best_game(games, now)
    return best.score if best else None


def has_other_games(who: Identity, game: Game | None) -> bool:
    """Whether the player has rolled in any game but this one."""
    rolled = Game.objects.of(who).filter(log_length__gt=0)
    return (rolled.exclude(pk=game.pk) if game else rolled).exists()


def day_scores(who: Identity, day: date, now: datetime) -> DayScores:
    games = Game.objects.of(who).filter(date=day)
    first = first_attempt(games, day)
    if first is None:
        return DayScores(False, None, None)
    best = games.finished(now).order_by("-score").values_list("score", flat=True).first()
    return DayScores(True, first.score if first.status(now) is Status.FINISHED else None, best)


def earlier_than(game: Game, now: datetime) -> Earlier:
    """The player's best and average in this mode, over games that ended before this one."""
    end = game.ended_at(now)
    games = (
        Game.objects.filter(counting.in_mode_figures(), played_as(game.mode_rules))
        .filter(player=game.player_id)
        .finished(now)
        .alias(end=end_column())
        .filter(Q(end__lt=end) | Q(end=end, pk__lt=game.pk))
    )
    best = Max("score", filter=counting.may_be_best())
    return Earlier(**games.aggregate(best=best, average=Avg("score")))


def first_score_of_day(replay: Game, now: datetime) -> int | None:
    """The score of the first attempt at a replay's Daily, or None if it was not finished."""
    games = Game.objects.filter(player=replay.player_id).finished(now)
    first = first_attempt(games, replay.date) if replay.date else None
    return first.score if first else None


def luck_and_cost(game: Game) -> tuple[float, float] | None:
    """The owner's luck and cost from the stored review, or None without a review."""
    review = getattr(game, "review", None)  # no query, after the move that stored it
    return (review.luck, review.cost) if review else None


def live_links(game: Game, now: datetime) -> list[Claim]:
    return list(game.claims.filter(expires_at__gt=now))


def winners_so_far(game: Game) -> list[int | None]:
    """Who won each game between this game's names, up to this one.

    A winner is given by their seat in this game, and None is a shared first place.
    """
    seats = [names.folded(name) for name in game.names]
    ended = Q(logged_end__lt=game.logged_end) | Q(logged_end=game.logged_end, pk__lte=game.pk)
    games = Game.objects.filter(ended, player=game.player_id, logged_status=Status.FINISHED)
    games = games.filter(mode__in=game.mode_rules.interchangeable_keys)
    played: dict[int, tuple[list[str], list[int]]] = {}
    rows = games.values_list("pk", "names", "own_seat", "score", "rival_score")
    unknown = []  # a game's row says only what its owner and their best rival scored
    for pk, seated, own, score, rival in rows:
        folded = [names.folded(name) for name in seated]
        if sorted(folded) == sorted(seats):
            played[pk] = folded, [rival or 0, score] if own else [score, rival or 0]
            if len(seats) > 2 or own is None:
                unknown.append(pk)
    played |= {pk: (played[pk][0], totals) for pk, totals in _totals(unknown).items()}
    return [
        seats.index(seated[totals.index(max(totals))]) if totals.count(max(totals)) == 1 else None
        for seated, totals in played.values()
    ]


def _totals(games: Sequence[int]) -> dict[int, list[int]]:
    commits = Move.objects.filter(game__in=games, points__isnull=False).order_by("game", "seat")
    totals = defaultdict(list)
    for pk, _, total in commits.values_list("game", "seat").annotate(total=Sum("points")):
        totals[pk].append(total)
    return totals
