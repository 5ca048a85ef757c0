"""What each habit costs a player over several games, and how far such figures can be trusted."""

from collections.abc import Sequence
from math import hypot, inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from games.solver.habits import HABITS, Habit, habit_of
from games.solver.review import SeatReview

# One game's costs, by habit and then by the decision's place in the review, as text for JSON.
HabitCosts = dict[str, dict[str, float]]

ENOUGH = 10  # games. With fewer, their spread says too little to give a margin.


class Leak(NamedTuple):
    """A habit, with what it cost in each of a player's games."""

    habit: Habit
    by_game: list[float]
    times: int

    @property
    def cost(self) -> float:
        """The habit's mean cost, in points a game."""
        return fmean(self.by_game)


def habit_costs(review: SeatReview) -> HabitCosts:
    costs: HabitCosts = {}
    for place, decision in enumerate(review.decisions):
        if habit := habit_of(decision.position, decision.chosen):
            costs.setdefault(habit.key, {})[str(place)] = decision.cost
    return costs


def leaks_in(games: Sequence[HabitCosts]) -> list[Leak]:
    """The habits that cost something in these games, costliest first."""
    leaks = []
    for key, habit in HABITS.items():
        costs = [game.get(key, {}).values() for game in games]
        if times := sum(map(len, costs)):
            leaks.append(Leak(habit, [sum(each) for each in costs], times))
    return sorted(leaks, key=lambda leak: -leak.cost)


def margin(by_game: Sequence[float]) -> float:
    """The mean's margin of error: two standard errors, or infinite with too few games."""
    return 2 * stdev(by_game) / sqrt(len(by_game)) if len(by_game) >= ENOUGH else inf


def clearly_differ(some: Sequence[float], others: Sequence[float]) -> bool:
    """Whether two runs of games differ in mean cost by more than their margins explain."""
    return abs(fmean(some) - fmean(others)) > hypot(margin(some), margin(others))


def clearly_leads(first: Leak, second: Leak) -> bool:
    gaps = [one - other for one, other in zip(first.by_game, second.by_game, strict=True)]
    return fmean(gaps) > margin(gaps)
