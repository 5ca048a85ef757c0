"""Puts every costly choice under exactly one habit, and adds up what each habit costs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from games.rules import Category, Dice
from games.rules.cards import UPPER, YACHT, Family
from games.solver.positions import TIE, Option, Position
from games.solver.review import SeatReview
from games.solver.skill import margin
from games.solver.values import bit_of


class Habit(NamedTuple):
    key: str
    name: str
    advice: str  # must be true of every choice that is filed under it


_STOPPING = Habit(
    "stopping_early",
    "Stopping too soon",
    "If you have a roll left, see if rerolling some dice could score more.",
)
_ROLLING_ON = Habit(
    "rolling_on",
    "Rerolling a good score",
    "If your dice already fit an open category, another roll can cost more than it gains.",
)
_EARLY_CHANCE = Habit(
    "early_chance",
    "Using Chance or Choice too early",
    "It takes any dice, so save it for a high total that fits nowhere else.",
)
_LATE_CHANCE = Habit(
    "late_chance",
    "Saving Chance or Choice too long",
    "If a decent total does no better elsewhere, put it there and keep the other category open.",
)
_GRABBING = Habit(
    "grabbing_points",
    "Grabbing the bigger score",
    "Take fewer points now if the bigger score uses up a category that’s worth more later.",
)
_SACRIFICE = Habit(
    "wrong_sacrifice",
    "Sacrificing the wrong category",
    "When nothing fits, give up what you’ll miss least: often a low number or a long shot.",
)
_PASSING_UP = Habit(
    "passing_up",
    "Passing up a sure score",
    "If your dice already give you a good score, take it.",
)
_CHASING_STRAIGHT = Habit(
    "chasing_straight",
    "Chasing a straight",
    "Straights come in less often than you’d think, so see what else your dice could make.",
)
_MISSING_STRAIGHT = Habit(
    "overlooking_straight",
    "Overlooking a straight",
    "While a straight is open, look for the start of one before you hold anything else.",
)
_WRONG_RUN = Habit(
    "wrong_run",
    "Holding the wrong part of a straight",
    "Hold the dice that give you the most ways to finish a straight you still need.",
)
_CHASING_HOUSE = Habit(
    "chasing_full_house",
    "Chasing a full house",
    "Holding four dice leaves only one to roll. See what you could make by holding fewer.",
)
_MISSING_HOUSE = Habit(
    "overlooking_full_house",
    "Overlooking a full house",
    "Hold two pairs, or three of a kind and another die, and you’re one die from a full house.",
)
_FILLED_FACES = Habit(
    "filled_faces",
    "Holding numbers you’ve already scored",
    "Check your card first: a number is worth much less once its category is filled.",
)
_LOW_FACES = Habit(
    "low_faces",
    "Holding low numbers",
    "Most categories add up your dice, so let low ones go, even when they match.",
)
_HIGH_FACES = Habit(
    "high_faces",
    "Chasing high numbers",
    "Low dice are the better start when you have more of them, or your card needs them more.",
)
_SPARE_DICE = Habit(
    "spare_dice",
    "Holding too many dice",
    "Every extra die you hold is one less chance to roll what you need.",
)
_TOO_FEW = Habit(
    "too_few_dice",
    "Rerolling dice worth keeping",
    "Before you roll, hold every die that already helps an open category.",
)
HABITS = {
    each.key: each
    for each in (
        *(_STOPPING, _ROLLING_ON),
        *(_EARLY_CHANCE, _LATE_CHANCE, _GRABBING, _SACRIFICE, _PASSING_UP),
        *(_CHASING_STRAIGHT, _MISSING_STRAIGHT, _WRONG_RUN, _CHASING_HOUSE, _MISSING_HOUSE),
        *(_FILLED_FACES, _LOW_FACES, _HIGH_FACES, _SPARE_DICE, _TOO_FEW),
    )
}


def habit_of(position: Position, chosen: Option) -> Habit | None:
    """The habit that a choice shows, or None if it costs nothing."""
    best = position.best
    if not position.cost(chosen):
        return None
    if chosen.category and best.category:
        return _of_commit(position.dice, chosen.category, best.category)
    if chosen.category:
        return _STOPPING
    if best.category:
        return _ROLLING_ON
    return (
        _of_leaning(position, chosen)
        or _of_straights(position, chosen)
        or _of_sets(position, chosen)
    )


def _of_commit(dice: Dice, chosen: Category, best: Category) -> Habit:
    if chosen.family is Family.CATCH_ALL:
        return _EARLY_CHANCE
    if best.family is Family.CATCH_ALL:
        return _LATE_CHANCE
    if chosen.score(dice) > best.score(dice):
        return _GRABBING
    return _PASSING_UP if _is_made(dice, best) else _SACRIFICE


def _is_made(dice: Dice, category: Category) -> bool:
    """Whether the dice make the category's pattern, or hold at least three of its face."""
    if category.family is Family.FACE:
        return dice.count(category.face) >= 3
    return category.score(dice) > 0


def _of_leaning(position: Position, chosen: Option) -> Habit | None:
    """The habit of holding only low dice, or only high ones, over the commonest face."""
    kept, better = position.kept(chosen), position.kept(position.best)
    if not kept or len(set(kept)) > 2 or Counter(kept) < Counter(better):
        return None
    commonest = _main_face(position.dice)
    if max(kept) <= 3 and max(kept) < min(commonest, max(better, default=6)):
        return _LOW_FACES
    if min(kept) >= 5 and min(kept) > max(commonest, min(better, default=6)):
        return _HIGH_FACES
    return None


def _of_straights(position: Position, chosen: Option) -> Habit | None:
    kept, better = position.kept(chosen), position.kept(position.best)
    went_for_one = _fits_a_run(position, kept) and not _may_be_for_pips(kept)
    should_have = _fits_a_run(position, better) and (
        not _may_be_for_pips(better) or _wins_by_straights(position, chosen)
    )
    if went_for_one:
        return _WRONG_RUN if should_have else _CHASING_STRAIGHT
    return _MISSING_STRAIGHT if should_have else None


def _fits_a_run(position: Position, kept: Dice) -> bool:
    """Whether the held dice are part of an open straight.

    No two may be alike, and all of them, or at least three, must belong in one straight.
    """
    faces = set(kept)
    runs = (run for category in position.turn.open for run in category.runs)
    is_unpaired = len(faces) == len(kept) > 0
    return is_unpaired and any(len(faces & run) >= min(len(kept), 3) for run in runs)


def _may_be_for_pips(kept: Dice) -> bool:
    """Whether the hold is one die or two high ones, which fit a straight even by accident."""
    return len(kept) == 1 or (len(kept) == 2 and min(kept) >= 4)


def _wins_by_straights(position: Position, chosen: Option) -> bool:
    """Whether the best hold would lose its lead if the straights were filled."""
    others = [each for each in position.turn.open if each.family is not Family.RUN]
    if not others:
        return True
    without = replace(position, open_set=sum(bit_of(position.card, each) for each in others))
    return without.reroll(position.best.hold).value <= without.reroll(chosen.hold).value + TIE


def _of_sets(position: Position, chosen: Option) -> Habit:
    kept, better = position.kept(chosen), position.kept(position.best)
    still_open = position.turn.open
    is_house_open = any(category.family is Family.FULL_HOUSE for category in still_open)
    if is_house_open and _nears_a_house(kept) != _nears_a_house(better):
        return _CHASING_HOUSE if _nears_a_house(kept) else _MISSING_HOUSE
    if Counter(kept) < Counter(better):
        return _TOO_FEW
    if better and Counter(better) < Counter(kept):
        return _SPARE_DICE
    face, better_face = _main_face(kept), _main_face(better)
    is_wanted = not better or UPPER[better_face - 1] in still_open
    if is_wanted and UPPER[face - 1] not in still_open:
        return _FILLED_FACES
    if not better:
        return _LOW_FACES if face <= 3 else _SPARE_DICE
    if (face, fmean(kept)) > (better_face, fmean(better)):
        return _HIGH_FACES
    had_more_alike = better.count(better_face) > kept.count(face)
    return _TOO_FEW if had_more_alike and (face > 3 or still_open == (YACHT,)) else _LOW_FACES


def _nears_a_house(kept: Dice) -> bool:
    return len(kept) == 4 and len(set(kept)) == 2


def _main_face(kept: Dice) -> int:
    """The commonest face, or the highest of those that tie. It is 0 for no dice."""
    return max(kept, key=lambda face: (kept.count(face), face), default=0)


# One game's costs, by habit and then by the decision's place in the review, as text for JSON.
CostsByHabit = dict[str, dict[str, float]]


class HabitCost(NamedTuple):
    """A habit, with what it cost in each of a player's games."""

    habit: Habit
    by_game: list[float]
    times: int

    @property
    def cost(self) -> float:
        """The habit's mean cost, in points a game."""
        return fmean(self.by_game)


def costs_by_habit(review: SeatReview) -> CostsByHabit:
    costs: CostsByHabit = {}
    for place, decision in enumerate(review.decisions):
        if habit := habit_of(decision.position, decision.chosen):
            costs.setdefault(habit.key, {})[str(place)] = decision.cost
    return costs


def costliest_habits(games: Sequence[CostsByHabit]) -> list[HabitCost]:
    """The habits that cost something in these games, costliest first."""
    habit_costs = []
    for key, habit in HABITS.items():
        costs = [game.get(key, {}).values() for game in games]
        if times := sum(map(len, costs)):
            habit_costs.append(HabitCost(habit, [sum(each) for each in costs], times))
    return sorted(habit_costs, key=lambda habit_cost: -habit_cost.cost)


def clearly_leads(first: HabitCost, second: HabitCost) -> bool:
    gaps = [one - other for one, other in zip(first.by_game, second.by_game, strict=True)]
    return fmean(gaps) > margin(gaps)
