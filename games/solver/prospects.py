"""Where an option leads, if the rest of the turn is played best."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from games.rules import Card, Category
from games.solver.hands import HANDS, Values, expected_by_keep, hold_rows, keep_row
from games.solver.positions import TIE, Option, Position, turn_values
from games.solver.tables import scores


class Ending(NamedTuple):
    chance: float  # that the turn ends in the category, with points or with a zero
    scoring: float  # that it ends there with points
    points: float  # what that adds to the turn's average


Endings = dict[Category, Ending]


def endings(position: Position, option: Option) -> Endings:
    """The categories that the turn can end in, in card order. Their chances add up to 1."""
    if option.category:
        points = option.category.score(position.dice)
        return {option.category: Ending(1.0, float(points > 0), points)}
    by_keep = _endings_by_keep(position.card, position.open_set, position.rolls_left)
    rows = zip(position.turn.open, by_keep[keep_row(position.kept(option))].tolist(), strict=True)
    return {category: Ending(*row) for category, row in rows if row[0]}


def turn_average(ends: Endings) -> float:
    return sum(ending.points for ending in ends.values())


@lru_cache(maxsize=8)  # every hold of a position reads the same table
def _endings_by_keep(card: Card, open_set: int, rolls_left: int) -> Values:
    """How a turn ends from each keep: an array by keep, open category and field of `Ending`."""
    turn, hands = turn_values(card, open_set), np.arange(len(HANDS))
    open_rows = [card.categories.index(category) for category in turn.open]
    committed = _first_best(turn.by_commit)
    points = scores(card)[open_rows][committed, hands]

    by_hand = np.zeros((len(HANDS), len(turn.open), len(Ending._fields)))
    by_hand[hands, committed] = np.stack([np.ones(len(HANDS)), points > 0, points], axis=1)
    by_keep = expected_by_keep(by_hand)
    if rolls_left == 2:
        keeps = _keeps_by_hand()
        rerolls = turn.by_keep[0][keeps]
        goes_on = rerolls.max(axis=0) > turn.by_commit.max(axis=0) + TIE
        by_hand[goes_on] = by_keep[keeps[_first_best(rerolls), hands][goes_on]]
        by_keep = expected_by_keep(by_hand)
    return by_keep


@cache
def _keeps_by_hand() -> np.ndarray:
    """The keep that each hold makes of each hand."""
    return np.array([hold_rows(hand) for hand in HANDS]).T


def _first_best(by_option: Values) -> np.ndarray:
    """For each hand, the row of its best option."""
    return np.asarray((by_option >= by_option.max(axis=0) - TIE).argmax(axis=0))
