"""The odds of rerolling, over sorted faces.

Order does not matter to a score, so there are only 462 ways to keep from none to five dice. The
last 252 of these keeps are whole hands. Arrays have a row per keep or hand, and any number of
columns, so that many positions are worked out at once.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from games.rules.dice import DICE, FACES, Dice, Hold

Values = NDArray[np.float64]

_BY_SIZE = [list(combinations_with_replacement(FACES, size)) for size in range(len(DICE) + 1)]
HANDS = _BY_SIZE[-1]
_KEEPS = [keep for keeps in _BY_SIZE for keep in keeps]
_ROW = {keep: row for row, keep in enumerate(_KEEPS)}
_ROWS_OF_SIZE = [slice(_ROW[keeps[0]], _ROW[keeps[-1]] + 1) for keeps in _BY_SIZE]
KEEP_NOTHING = 0

# Every legal hold, by bit mask with die 0 as bit 0. Holding all five is not one.
HOLDS: list[Hold] = [
    tuple(die for die in DICE if mask >> die & 1) for mask in range(2 ** len(DICE) - 1)
]


def keep_row(faces: Iterable[int]) -> int:
    return _ROW[tuple(sorted(faces))]


def hand_row(dice: Dice) -> int:
    return keep_row(dice) - _ROWS_OF_SIZE[-1].start


# A keep as one number: in base 6, a digit for how many it has of each face.
_DIGIT = np.array([0, *(6 ** (face - 1) for face in FACES)])
_ROW_BY_NUMBER = np.zeros(6 ** len(FACES), dtype=np.int16)
_ROW_BY_NUMBER[[_DIGIT[list(keep)].sum() for keep in _KEEPS]] = range(len(_KEEPS))
_IS_HELD = np.array([[die in hold for die in DICE] for hold in HOLDS], dtype=int)


@cache
def hold_rows(dice: Dice) -> NDArray[np.int16]:
    """The keep that each of HOLDS makes of these dice."""
    rows: NDArray[np.int16] = _ROW_BY_NUMBER[_IS_HELD @ _DIGIT[list(dice)]]
    return rows


_ONE_MORE = [
    np.array([[keep_row((*keep, face)) for keep in keeps] for face in FACES])
    for keeps in _BY_SIZE[:-1]
]
_ONE_FEWER = [
    np.array([[_ROW[keep[:die] + keep[die + 1 :]] for keep in keeps] for die in range(size)])
    for size, keeps in enumerate(_BY_SIZE)
]


def expected_by_keep(by_hand: Values) -> Values:
    """The average outcome of rolling the rest around each keep, one die at a time."""
    by_keep = np.empty((len(_KEEPS), *by_hand.shape[1:]))
    by_keep[_ROWS_OF_SIZE[-1]] = by_hand
    for size in reversed(range(len(DICE))):
        by_keep[_ROWS_OF_SIZE[size]] = _fold(np.add, by_keep, _ONE_MORE[size]) / len(FACES)
    return by_keep


def best_keep_by_hand(by_keep: Values) -> Values:
    """For each hand, the value of the best keep of four dice or fewer within it."""
    best = by_keep.copy()
    for size in range(1, len(DICE)):
        rows = _ROWS_OF_SIZE[size]
        best[rows] = np.maximum(best[rows], _fold(np.maximum, best, _ONE_FEWER[size]))
    return _fold(np.maximum, best, _ONE_FEWER[-1])


def _fold(combine: np.ufunc, values: Values, neighbours: NDArray[np.intp]) -> Values:
    """`combine.reduce(values[neighbours])`, without holding them all in memory at once."""
    result: Values = values[neighbours[0]]
    for rows in neighbours[1:]:
        combine(result, values[rows], out=result)
    return result
