"""How the owner's score compares with their earlier games, and how much of it was luck."""

from datetime import datetime
from typing import NamedTuple

from games.models import Game
from games.policies import counting, disclosure
from games.presenters.review import WholePoints, in_whole_points
from games.queries import bests
from games.rules import Status


class Yardstick(NamedTuple):
    name: str
    score: int
    margin: int  # by which this game passed it

    @property
    def words(self) -> str:
        if self.margin == 0:
            return "equalled"
        return f"{'beaten' if self.margin > 0 else 'missed'} by {abs(self.margin)}"


class Comparison(NamedTuple):
    """How a score compares with the games before it, so that later games never change it."""

    remark: str = ""
    yardsticks: tuple[Yardstick, ...] = ()
    beat_best: bool = False


def comparison(game: Game, now: datetime) -> Comparison:
    if game.status(now) is Status.ABANDONED:
        return Comparison("An abandoned game counts for no best or average.")
    if counting.why_apart(game) is counting.Uncounted.CHALLENGE:
        return Comparison("A challenge stands apart from your best and average.")
    if counting.why_apart(game):
        first = _yardstick(game, "First attempt", bests.first_score_of_day(game, now))
        return Comparison("A replay counts for no best or average.", first)
    earlier = bests.earlier_than(game, now)
    average = _yardstick(game, "Earlier average", earlier.average)
    if counting.why_never_best(game):
        return Comparison("A game with hints cannot be a best.", average)
    if earlier.best is None:
        among = "with company on this card" if game.mode_rules.is_party else "in this mode"
        kind = "without hints" if average else among
        return Comparison(f"First finished game {kind}.", average)
    yardsticks = _yardstick(game, "Best to beat", earlier.best) + average
    if game.score > earlier.best:
        return Comparison("A personal best at the time.", yardsticks, beat_best=True)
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
