"""What best play scores in each category, on average. Exact: it follows every way a game can go."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from games.rules import Card, Category
from games.solver.hands import HANDS, KEEP_NOTHING, Values, expected_by_keep, hold_rows
from games.solver.positions import TIE
from games.solver.tables import all_open, keep_values, points_to_come, scores

_BATCH = 32  # sets of open categories at once


@cache
def category_averages(card: Card) -> dict[Category, float]:
    averages = np.zeros(len(card.categories))
    reached = np.zeros(all_open(card) + 1)  # the chance of each set being the open one at some turn
    reached[-1] = 1
    every_set, outcomes = np.arange(len(reached)), expected_by_keep(np.eye(len(HANDS)))
    for size in range(len(card.categories), 0, -1):
        of_size = every_set[np.bitwise_count(every_set) == size]
        for sets in np.array_split(of_size, len(of_size) // _BATCH + 1):
            committed, chances = _endings(card, sets, outcomes)
            chances *= reached[sets]
            points = scores(card)[committed, np.arange(len(HANDS))[:, None]]
            np.add.at(averages, committed, chances * points)
            np.add.at(reached, sets ^ (1 << committed), chances)
    return dict(zip(card.categories, averages.tolist(), strict=True))


def _endings(
    card: Card, sets: NDArray[np.intp], outcomes: Values
) -> tuple[NDArray[np.intp], Values]:
    """For each hand and set of open categories: where it scores, and how often a turn ends on it.

    `outcomes` has the chance of each hand, for each keep.
    """
    bits = 1 << np.arange(len(card.categories))[:, None]
    later = np.where(sets & bits, points_to_come(card)[sets ^ bits], -np.inf)
    by_commit = scores(card)[:, :, None] + later[:, None, :]
    best_commit = by_commit.max(axis=0)
    hands, columns = np.indices(best_commit.shape)
    keeps = _keeps()
    in_hand = np.repeat(outcomes[KEEP_NOTHING][:, None], len(sets), axis=1)
    ended = np.zeros_like(in_hand)
    third, second, _ = keep_values(best_commit)
    for by_keep in (second, third):
        rerolls = by_keep[keeps]
        goes_on = rerolls.max(axis=0) > best_commit + TIE
        ended += in_hand * ~goes_on
        kept = np.zeros_like(by_keep)
        np.add.at(kept, (keeps[first_best(rerolls), hands], columns), in_hand * goes_on)
        in_hand = outcomes.T @ kept
    return first_best(by_commit), ended + in_hand


@cache
def _keeps() -> NDArray[np.int16]:
    return np.array([hold_rows(hand) for hand in HANDS]).T


def first_best(by_option: Values) -> NDArray[np.intp]:
    return np.asarray((by_option >= by_option.max(axis=0) - TIE).argmax(axis=0))
