"""Where an option leads, if the rest of the turn is played best."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from games.rules import Card, Category
from games.solver.averages import first_best, keeps_by_hand
from games.solver.hands import HANDS, Values, expected_by_keep, keep_row
from games.solver.positions import TIE, Option, Position, turn_values
from games.solver.values import scores


class TurnOutcome(NamedTuple):
    chance: float  # that the turn ends in the category, with points or with a zero
    scoring: float  # that it ends there with points
    points: float  # what that adds to the turn's average


Outcomes = dict[Category, TurnOutcome]


def outcomes_of(position: Position, option: Option) -> Outcomes:
    """The categories that the turn can end in, in card order. Their chances add up to 1."""
    if option.category:
        points = option.category.score(position.dice)
        return {option.category: TurnOutcome(1.0, float(points > 0), points)}
    by_keep = _outcomes_by_keep(position.card, position.open_set, position.rolls_left)
    rows = zip(position.turn.open, by_keep[keep_row(position.kept(option))].tolist(), strict=True)
    return {category: TurnOutcome(*row) for category, row in rows if row[0]}


def turn_average(ends: Outcomes) -> float:
    return sum(ending.points for ending in ends.values())


@lru_cache(maxsize=8)  # every hold of a position reads the same array
def _outcomes_by_keep(card: Card, open_set: int, rolls_left: int) -> Values:
    """How a turn ends, as an array by keep, open category and field of `TurnOutcome`."""
    turn, hands = turn_values(card, open_set), np.arange(len(HANDS))
    open_rows = [card.categories.index(category) for category in turn.open]
    committed = first_best(turn.by_commit)
    points = scores(card)[open_rows][committed, hands]

    by_hand = np.zeros((len(HANDS), len(turn.open), len(TurnOutcome._fields)))
    by_hand[hands, committed] = np.stack([np.ones(len(HANDS)), points > 0, points], axis=1)
    by_keep = expected_by_keep(by_hand)
    if rolls_left == 2:
        keeps = keeps_by_hand()
        rerolls = turn.by_keep[0][keeps]
        goes_on = rerolls.max(axis=0) > turn.by_commit.max(axis=0) + TIE
        by_hand[goes_on] = by_keep[keeps[first_best(rerolls), hands][goes_on]]
        by_keep = expected_by_keep(by_hand)
    return by_keep
