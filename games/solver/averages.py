"""What best play scores, by category and in all, and so how lucky a game was.

It is exact: it follows every way a game can go. The spread of final scores takes seconds, so it is
kept in a file that a test checks. After a change to a card, `python -m games.solver.averages`
writes that file again.
"""

import json
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from games.rules import CARDS, Card, Category
from games.solver.hands import HANDS, KEEP_NOTHING, Values, expected_by_keep, hold_rows
from games.solver.positions import TIE
from games.solver.values import all_open, keep_values, points_to_come, scores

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
            committed, chances = _turn_ends(card, sets, outcomes)
            yield sets, committed, chances, scores(card)[committed, np.arange(len(HANDS))[:, None]]


def _turn_ends(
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
    keeps = keeps_by_hand()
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
def keeps_by_hand() -> NDArray[np.int16]:
    """The keep that each hold makes of each hand."""
    return np.array([hold_rows(hand) for hand in HANDS]).T


def first_best(by_option: Values) -> NDArray[np.intp]:
    """For each hand, the row of its best option."""
    return np.asarray((by_option >= by_option.max(axis=0) - TIE).argmax(axis=0))


_FILE = Path(__file__).with_name("best_play_scores.json")
_BAND_EDGES = (0.1, 0.3, 0.7, 0.9)


def luck_share(card: Card, score: int, cost: float) -> float:
    """The chance that best play ends below what this game's dice were worth: its score and cost."""
    below = _chances_below()[card.key]
    return below[min(ceil(score + cost - 1e-9), len(below) - 1)]


def luck_band(share: float) -> int:
    """Cuts a luck share into five, from 0 for the worst dice to 4 for the best."""
    return bisect_right(_BAND_EDGES, share)


@cache
def _chances_below() -> dict[str, list[float]]:
    return dict(json.loads(_FILE.read_text()))


def _worked_out() -> dict[str, list[float]]:
    """For each card, the chance that best play ends below each score from 0."""
    return {
        key: [round(chance, 7) for chance in accumulate(score_chances(card).tolist(), initial=0.0)]
        for key, card in CARDS.items()
    }


if __name__ == "__main__":
    _FILE.write_text(json.dumps(_worked_out()) + "\n")
