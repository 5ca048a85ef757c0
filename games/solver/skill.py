"""Skill, on a scale where best play has 100: its levels, and how far it can be trusted."""

from collections.abc import Sequence
from math import hypot, inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

ENOUGH = 10  # games. With fewer, their spread says too little to give a margin.


BEST_SKILL = 100
LEAST_SHOWN = 40  # a lower figure would only put a beginner off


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


def shown(skill: float) -> int | None:
    """The figure that a page shows for a skill, or None where it has words in its place."""
    return round(skill) if round(skill) >= LEAST_SHOWN else None


def level_of(costs: Sequence[float]) -> Level | None:
    """The level of a player whose recent games cost this much, or None with too few games."""
    if len(costs) < ENOUGH:
        return None
    skill = round(skill_of(fmean(costs)))
    return max(level for level in LEVELS if level.least <= skill)


def level_after(level: Level) -> Level | None:
    return next((each for each in LEVELS if each > level), None)


def margin(by_game: Sequence[float]) -> float:
    """The mean's margin of error: two standard errors, or infinite with too few games."""
    return 2 * stdev(by_game) / sqrt(len(by_game)) if len(by_game) >= ENOUGH else inf


def clearly_differ(some: Sequence[float], others: Sequence[float]) -> bool:
    """Whether two runs of games differ in mean cost by more than their margins explain."""
    return abs(fmean(some) - fmean(others)) > hypot(margin(some), margin(others))
