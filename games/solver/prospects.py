"""Where a hold leads: the figures behind a review's "why"."""

from typing import NamedTuple

import numpy as np

from games.rules import Category
from games.solver.hands import HANDS, Values, expected_by_keep, hold_rows, keep_row
from games.solver.positions import TIE, Option, Position
from games.solver.tables import scores


class Prospect(NamedTuple):
    chance: float  # that the turn ends with points in the category
    points: float  # what that adds to the turn's average


def prospects(position: Position, option: Option) -> dict[Category, Prospect]:
    """How the turn ends after this hold, by open category, if the rest of it is played best."""
    turn, hands = position.turn, np.arange(len(HANDS))
    open_rows = [position.card.categories.index(category) for category in turn.open]
    committed = _first_best(turn.by_commit)
    points = scores(position.card)[open_rows][committed, hands]

    by_hand = np.zeros((len(HANDS), len(turn.open), len(Prospect._fields)))
    by_hand[hands, committed] = np.stack([points > 0, points], axis=1)
    by_keep = expected_by_keep(by_hand)
    if position.rolls_left == 2:
        keeps = np.array([hold_rows(hand) for hand in HANDS]).T
        rerolls = turn.by_keep[0][keeps]
        goes_on = rerolls.max(axis=0) > turn.by_commit.max(axis=0) + TIE
        by_hand[goes_on] = by_keep[keeps[_first_best(rerolls), hands]][goes_on]
        by_keep = expected_by_keep(by_hand)
    endings = by_keep[keep_row(position.kept(option))].tolist()
    return dict(zip(turn.open, map(Prospect._make, endings), strict=True))


def _first_best(by_option: Values) -> np.ndarray:
    """For each hand, the row of its best option."""
    return np.asarray((by_option >= by_option.max(axis=0) - TIE).argmax(axis=0))
