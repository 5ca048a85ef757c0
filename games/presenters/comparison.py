"""How the owner's score compares with their earlier games, and how much of it was luck."""

from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.core import counting, disclosure
from games.models import Game
from games.queries import bests
from games.review.verdicts import WholePoints, in_whole_points
from games.rules import Status


class Yardstick(NamedTuple):
    name: str
    score: int
    margin: int  # by which this game passed it

    @property
    def words(self) -> str:
        if self.margin == 0:
            return _("equalled")
        words = _("beaten by %(gap)d") if self.margin > 0 else _("missed by %(gap)d")
        return words % {"gap": abs(self.margin)}


class Comparison(NamedTuple):
    """How a score compares with the games before it, so that later games never change it."""

    remark: str = ""
    yardsticks: tuple[Yardstick, ...] = ()
    beat_best: bool = False


def comparison(game: Game, now: datetime) -> Comparison:
    if game.status(now) is Status.ABANDONED:
        return Comparison(_("An abandoned game counts for no best or average."))
    if counting.why_apart(game) is counting.Uncounted.CHALLENGE:
        return Comparison(_("A challenge stands apart from your best and average."))
    if counting.why_apart(game):
        first = _yardstick(game, _("First attempt"), bests.first_score_of_day(game, now))
        return Comparison(_("A replay counts for no best or average."), first)
    earlier = bests.earlier_than(game, now)
    average = _yardstick(game, _("Earlier average"), earlier.average)
    if counting.why_never_best(game):
        return Comparison(_("A game with hints cannot be a best."), average)
    if earlier.best is None:
        return Comparison(_("Your first score to beat here."), average)
    yardsticks = _yardstick(game, _("Earlier best"), earlier.best) + average
    if game.score > earlier.best:
        return Comparison(_("A personal best at the time."), yardsticks, beat_best=True)
    return Comparison("", yardsticks)


def _yardstick(game: Game, name: str, figure: float | None) -> tuple[Yardstick, ...]:
    return () if figure is None else (Yardstick(name, round(figure), game.score - round(figure)),)


def luck_and_choices(game: Game) -> WholePoints | None:
    """The game's luck and cost, rounded as in its review.

    Returns None on dice that the player had already seen, where they would say little.
    """
    if disclosure.why_no_review(game) or counting.dice_were_known(game):
        return None
    stored = bests.luck_and_cost(game)
    return in_whole_points(game.score, *stored) if stored else None
