"""The expected points to come under best play, for every set of open categories.

A set is a bit mask over the card, with its first category as bit 0.
"""

from functools import cache

import numpy as np

from games.rules import CLASSIC, TRADITIONAL, Card, Category
from games.solver.hands import HANDS, KEEP_NOTHING, Values, best_keep_by_hand, expected_by_keep

_BATCH = 256  # sets solved at once: few enough to stay in the processor's cache


def all_open(card: Card) -> int:
    return (1 << len(card.categories)) - 1


def bit_of(card: Card, category: Category) -> int:
    return 1 << card.categories.index(category)


@cache
def scores(card: Card) -> Values:
    """The points that each category gives for each hand."""
    return np.array([[each.score(hand) for hand in HANDS] for each in card.categories], float)


def keep_values(best_commit: Values) -> tuple[Values, Values, Values]:
    """The value of each keep going into a turn's third, second and first roll."""
    third = expected_by_keep(best_commit)
    second = expected_by_keep(np.maximum(best_commit, best_keep_by_hand(third)))
    first = expected_by_keep(np.maximum(best_commit, best_keep_by_hand(second)))
    return third, second, first


@cache
def points_to_come(card: Card) -> Values:
    """The expected points still to come at a turn's start, for each set of open categories.

    Smaller sets are solved first.
    """
    values = np.zeros(all_open(card) + 1)
    every_set = np.arange(len(values))
    for size in range(1, len(card.categories) + 1):
        of_size = every_set[np.bitwise_count(every_set) == size]
        for sets in np.array_split(of_size, len(of_size) // _BATCH + 1):
            best_commit = np.zeros((len(HANDS), len(sets)))
            for index, points in enumerate(scores(card)):
                later = np.where(sets >> index & 1, values[sets ^ (1 << index)], -np.inf)
                np.maximum(best_commit, points[:, None] + later, out=best_commit)
            values[sets] = keep_values(best_commit)[-1][KEEP_NOTHING]
    return values


def optimal_average(card: Card) -> float:
    return float(points_to_come(card)[all_open(card)])


def prepare_values() -> None:
    for card in (TRADITIONAL, CLASSIC):
        points_to_come(card)
