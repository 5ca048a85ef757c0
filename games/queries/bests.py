"""A player's best scores, as the board and the result show them."""

from datetime import date, datetime
from typing import NamedTuple

from games.models import Game, Identity
from games.policies import counting
from games.queries.games import best_game, first_attempt
from games.rules import Mode, Status


class DayScores(NamedTuple):
    has_tried: bool
    first: int | None  # None unless the first attempt was finished
    best: int | None


def best_score(
    who: Identity, mode: Mode, now: datetime, *, besides: Game | None = None
) -> int | None:
    games = Game.objects.of(who).filter(counting.in_mode_figures(), mode=mode.key)
    best = best_game(games.exclude(pk=besides.pk) if besides else games, now)
    return best.score if best else None


def day_scores(who: Identity, day: date, now: datetime) -> DayScores:
    games = Game.objects.of(who).filter(date=day)
    first = first_attempt(games, day)
    if first is None:
        return DayScores(False, None, None)
    best = games.finished(now).order_by("-score").values_list("score", flat=True).first()
    return DayScores(True, first.score if first.status(now) is Status.FINISHED else None, best)
