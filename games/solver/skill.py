"""Puts what choices cost on a scale where best play has 100, and names its levels."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from games.solver.leaks import ENOUGH

BEST_SKILL = 100


class Level(NamedTuple):
    least: int  # rounded skill
    key: str
    name: str


LEVELS = (
    Level(0, "deckhand", "Deckhand"),
    Level(60, "sailor", "Sailor"),
    Level(70, "navigator", "Navigator"),
    Level(80, "first_mate", "First mate"),
    Level(90, "captain", "Captain"),
    Level(96, "admiral", "Admiral"),
)


def skill_of(cost: float) -> float:
    """The skill of a game that cost so many points, or of a player whose games do on average."""
    return max(0.0, BEST_SKILL - cost)


def level_of(costs: Sequence[float]) -> Level | None:
    """The level of a player whose recent games cost this much, or None with too few games."""
    if len(costs) < ENOUGH:
        return None
    skill = round(skill_of(fmean(costs)))
    return max(level for level in LEVELS if level.least <= skill)


def level_after(level: Level) -> Level | None:
    return next((each for each in LEVELS if each > level), None)
