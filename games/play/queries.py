"""What a game is set against: the player's bests, and their other tries at a Daily."""

from datetime import date, datetime
from typing import NamedTuple

from games.core import counting
from games.core.games import best_game, first_attempt
from games.models import Claim, Game, Identity
from games.models.game import played_as
from games.rules import Mode, Status


class DayScores(NamedTuple):
    has_tried: bool
    first: int | None  # None unless the first attempt was finished
    best: int | None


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
