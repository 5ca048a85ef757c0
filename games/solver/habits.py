"""Puts every costly choice under exactly one habit."""

from typing import NamedTuple

from games.rules import Dice
from games.solver.positions import Option, Position


class Habit(NamedTuple):
    key: str
    name: str
    advice: str


_STOPPING = Habit(
    "stopping_early",
    "Stopping too soon",
    "Before you score with a roll left, look for dice that you can reroll at little risk.",
)
_ROLLING_ON = Habit(
    "rolling_on",
    "Rolling past a good score",
    "When the dice already fill a category well, another roll can lose more than it gains.",
)
_CHANCE = Habit(
    "early_chance",
    "Spending Chance or Choice early",
    "It takes any dice, so it is worth keeping for a turn that fits nowhere else.",
)
_CATEGORY = Habit(
    "wrong_category",
    "Filling the wrong category",
    "Weigh the points now against what that category would usually bring later.",
)
_STRAIGHTS = Habit(
    "straights",
    "Chasing or overlooking a straight",
    "Count the faces that would complete it, and compare that with holding dice alike.",
)
_LOW_FACES = Habit(
    "low_faces",
    "Holding low faces",
    "Most categories pay by the pips, so higher faces are often the better start.",
)
_HOLD = Habit(
    "wrong_hold",
    "Holding the wrong dice",
    "Check which categories are still open, and hold only the dice that serve them.",
)
HABITS = {
    each.key: each
    for each in (_STOPPING, _ROLLING_ON, _CHANCE, _CATEGORY, _STRAIGHTS, _LOW_FACES, _HOLD)
}


def habit_of(position: Position, chosen: Option) -> Habit | None:
    """None for a choice that costs nothing."""
    best = position.best
    if not position.cost(chosen):
        return None
    if chosen.category:
        if not best.category:
            return _STOPPING
        return _CHANCE if chosen.category.key in ("chance", "choice") else _CATEGORY
    if best.category:
        return _ROLLING_ON
    kept, better = position.kept(chosen), position.kept(best)
    has_straight = any("straight" in each.key for each in position.turn.open)
    if has_straight and _is_a_run(kept) != _is_a_run(better):
        return _STRAIGHTS
    return _LOW_FACES if kept and max(kept) <= 3 and max(kept) < max(better, default=6) else _HOLD


def _is_a_run(kept: Dice) -> bool:
    """Three or more different faces that one straight could hold."""
    return len(set(kept)) == len(kept) >= 3 and max(kept) - min(kept) <= 4
