"""What best play scores, by category and in all. Exact: it follows every way a game can go."""

from collections.abc import Iterator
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
    for sets, committed, chances, points in _turns(card):
        chances *= reached[sets]
        np.add.at(averages, committed, chances * points)
        np.add.at(reached, sets ^ (1 << committed), chances)
    return dict(zip(card.categories, averages.tolist(), strict=True))


def score_chances(card: Card) -> Values:
    """The chance of each final score under best play, from 0 up. It takes a few seconds."""
    most = int(scores(card).max(axis=1).sum())
    reached = np.zeros((all_open(card) + 1, most + 1))  # by the open set and the points so far
    reached[-1, 0] = 1
    for sets, committed, chances, points in _turns(card):
        for column, open_set in enumerate(sets):
            ends = np.zeros((len(card.categories), int(points.max()) + 1))
            np.add.at(
                ends, (committed[:, column], points[:, column].astype(int)), chances[:, column]
            )
            for index in np.flatnonzero(ends.any(axis=1)):
                after = np.convolve(reached[open_set], ends[index])
                reached[open_set ^ (1 << index)] += after[: most + 1]
    return np.array(reached[0])


def _turns(card: Card) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], Values, Values]]:
    """Yields batches of open sets, the largest first, with how best play ends a turn on each.

    For each hand and set, that is the category, the chance of ending so, and the points.
    """
    every_set, outcomes = np.arange(all_open(card) + 1), expected_by_keep(np.eye(len(HANDS)))
    for size in range(len(card.categories), 0, -1):
        of_size = every_set[np.bitwise_count(every_set) == size]
        for sets in np.array_split(of_size, len(of_size) // _BATCH + 1):
            committed, chances = _endings(card, sets, outcomes)
            yield sets, committed, chances, scores(card)[committed, np.arange(len(HANDS))[:, None]]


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
