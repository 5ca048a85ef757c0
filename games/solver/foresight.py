"""Measures how much better a game's rerolls paid than chance allows: see docs/evidence.md."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import exp, log
from typing import NamedTuple

import numpy as np

from games.rules import Dice, State, face
from games.rules.dice import DICE, FACES
from games.solver.hands import Values, best_keep_by_hand, hand_row
from games.solver.positions import TIE, Option, Position
from games.solver.review import Decision, SeatReview

RATES = (0.1, 0.15)
GAME_FLAG = 100
PLAYER_FLAG = 1_000
WINDOW = 30  # a player's latest ranked first attempts
# Two signs of a solver, from the points that choices lost.
QUICK_COST, QUICK_SECONDS = 5, 20  # in one game
FLAWLESS_COST, FLAWLESS_GAMES = 10, 10  # in all of a player's latest first attempts

_EVERY_ROLL = (len(FACES),) * len(DICE)  # an array with an axis for each die's next face
_HAND_ROWS = np.reshape([hand_row(dice) for dice in product(FACES, repeat=len(DICE))], _EVERY_ROLL)
_NO_GAIN = np.zeros((1,) * len(DICE))
_LARGEST_LOG = 700  # a float holds little more than exp of this


class Logs(NamedTuple):
    """The logarithms of the four products: two series, each at the low and the high rate."""

    gain_low: float = 0.0
    gain_high: float = 0.0
    edge_low: float = 0.0
    edge_high: float = 0.0

    @classmethod
    def total(cls, parts: Iterable[Sequence[float]]) -> "Logs":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def strength(self) -> float:
        """The logarithm of the evidence, which is the mean of the products."""
        return float(np.logaddexp.reduce(self)) - log(len(self))


class Bet(NamedTuple):
    """A decision made with a roll left, and what it adds to the products."""

    decision: Decision
    logs: Logs
    dice_after: Dice  # empty after a commit
    chance: float  # of a roll at least this good

    @property
    def weight(self) -> float:
        return sum(self.logs)


def evidence(strength: float) -> float:
    return exp(min(strength, _LARGEST_LOG))


def weigh(state: State, review: SeatReview) -> Logs:
    """Works out the evidence of foresight in a finished solo game."""
    return Logs.total(bet.logs for bet in bets(state, review))


def heaviest_rerolls(state: State, review: SeatReview, count: int) -> list[Bet]:
    """The rerolls that add most to the game's evidence, heaviest first."""
    rerolls = [bet for bet in bets(state, review) if bet.dice_after and bet.weight > 0]
    return sorted(rerolls, key=lambda bet: -bet.weight)[:count]


def bets(state: State, review: SeatReview) -> Iterator[Bet]:
    for decision in review.decisions:
        position, turn = decision.position, decision.round - 1
        if not position.rolls_left:
            continue
        rolls = state.turns[turn].rolls
        # A held die has a next face too, which the best option might have rolled.
        times_rolled = [
            sum(die not in roll.held for roll in rolls[: decision.roll]) for die in DICE
        ]
        real = tuple(face(state.seed, die, turn, times_rolled[die]) - 1 for die in DICE)

        values = values_after_a_roll(position)
        gain = _gains(position, decision.chosen, values)
        is_best = decision.chosen == position.best
        edge = _NO_GAIN if is_best else gain - _gains(position, position.best, values)
        logs = [_log_factor(rate * series, real) for series in (gain, edge) for rate in RATES]
        dice_after = () if decision.chosen.category else rolls[decision.roll].dice
        chance = float(np.count_nonzero(gain >= _at(gain, real) - TIE) / gain.size)
        yield Bet(decision, Logs(*logs), dice_after, chance)


def values_after_a_roll(position: Position) -> Values:
    """For each hand that the next roll could give, the value of its best option."""
    best: Values = position.turn.by_commit.max(axis=0)
    if position.rolls_left == 1:
        return best
    return np.maximum(best, best_keep_by_hand(position.turn.by_keep[0]))


def _gains(position: Position, option: Option, values: Values) -> Values:
    """How far each possible next roll would leave the option above or below its average.

    The array has an axis for each die's next face. A held die's axis has length one.
    """
    if option.category:
        return _NO_GAIN
    faces = [
        slice(shown - 1, shown) if die in option.hold else slice(None)
        for die, shown in enumerate(position.dice)
    ]
    reached: Values = values[_HAND_ROWS[tuple(faces)]]
    return reached - float(reached.sum() / reached.size)


def _log_factor(exponents: Values, real: tuple[int, ...]) -> float:
    return _at(exponents, real) - log(np.exp(exponents).sum() / exponents.size)


def _at(series: Values, real: tuple[int, ...]) -> float:
    return float(
        series[tuple(index % size for index, size in zip(real, series.shape, strict=True))]
    )
