"""What a game is set against: the player's bests, and earlier games between the same names."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Avg, Count, Max, Q

from games.core import counting
from games.core.games import best_game, first_attempt
from games.lib import names
from games.models import Claim, Game, Identity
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


class Tally(NamedTuple):
    played: int
    wins: list[int]  # by seat
    draws: int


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


def tally_up_to(game: Game) -> Tally:
    """Adds up the games between this game's names, as far as this one.

    Joint winners each get a win, unless every seat is level: that is a draw.
    """
    seats = [names.folded(name) for name in game.names]
    ended = Q(logged_end__lt=game.logged_end) | Q(logged_end=game.logged_end, pk__lte=game.pk)
    games = Game.objects.filter(ended, player=game.player_id, winners__isnull=False)
    wins, draws, played = [0] * len(seats), 0, 0
    for seated, winners, count in games.values_list("names", "winners").annotate(Count("pk")):
        folded = [names.folded(name) for name in seated]
        if sorted(folded) != sorted(seats):
            continue
        played += count
        if winners.bit_count() == len(seats):
            draws += count
            continue
        for seat, name in enumerate(folded):
            wins[seats.index(name)] += count * (winners >> seat & 1)
    return Tally(played, wins, draws)
