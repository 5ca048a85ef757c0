"""The value of every option in one position."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from games.rules import Action, Card, Category, Dice, Hold, Kind, State
from games.solver.hands import HOLDS, Values, hand_row, hold_rows
from games.solver.values import bit_of, keep_values, points_to_come, scores

TIE = 1e-9


class Option(NamedTuple):
    """A commit to `category`, or else a reroll around `hold`."""

    value: float  # expected points to come, this turn's included
    category: Category | None = None
    hold: Hold = ()

    @property
    def action(self) -> Action:
        if self.category:
            return Action(Kind.SCORE, category=self.category.key, confirmed=True)
        return Action(Kind.ROLL, held=self.hold)


class TurnValues(NamedTuple):
    open: tuple[Category, ...]
    by_commit: Values  # by open category and hand
    by_keep: tuple[Values, ...]  # by rolls left, less one


@lru_cache(maxsize=64)
def turn_values(card: Card, open_set: int) -> TurnValues:
    indices = [index for index in range(len(card.categories)) if open_set >> index & 1]
    later = points_to_come(card)[[open_set ^ (1 << index) for index in indices]]
    by_commit = scores(card)[indices] + later[:, None]
    still_open = tuple(card.categories[index] for index in indices)
    return TurnValues(still_open, by_commit, keep_values(by_commit.max(axis=0)))


@dataclass(frozen=True)
class Position:
    """All that a choice depends on: the card, its open categories, the dice and the rolls left."""

    card: Card
    open_set: int
    dice: Dice
    rolls_left: int

    @classmethod
    def of(cls, state: State) -> "Position":
        """The position of the seat to play. It has no seed, so it cannot foresee a roll."""
        card, filled = state.mode.card, state.filled(state.seat)
        open_set = sum(bit_of(card, each) for each in card.categories if each not in filled)
        return cls(card, open_set, state.dice, state.rolls_left)

    @cached_property
    def turn(self) -> TurnValues:
        return turn_values(self.card, self.open_set)

    @cached_property
    def _values(self) -> list[float]:
        """Each option's value, in the order that breaks ties: commits first, then holds."""
        values: list[float] = self.turn.by_commit[:, hand_row(self.dice)].tolist()
        if self.rolls_left:
            values += self.turn.by_keep[self.rolls_left - 1][hold_rows(self.dice)].tolist()
        return values

    def _option(self, index: int) -> Option:
        still_open = self.turn.open
        if index < len(still_open):
            return Option(self._values[index], category=still_open[index])
        return Option(self._values[index], hold=HOLDS[index - len(still_open)])

    def commit(self, category: Category) -> Option:
        return self._option(self.turn.open.index(category))

    def reroll(self, hold: Hold) -> Option:
        return self._option(len(self.turn.open) + HOLDS.index(hold))

    @cached_property
    def best(self) -> Option:
        return self._option(_first_best(self._values))

    def cost(self, option: Option) -> float:
        shortfall = self.best.value - option.value
        return shortfall if shortfall > TIE else 0.0

    @property
    def is_forced(self) -> bool:
        return len(self._values) == 1

    def kept(self, option: Option) -> Dice:
        return tuple(sorted(self.dice[die] for die in option.hold))

    def top_options(self, count: int) -> list[Option]:
        """The best options, best first. Holds that keep the same faces are listed once."""
        values = list(self._values)
        options: dict[tuple[Category | None, Dice], Option] = {}
        while len(options) < count and max(values) > -np.inf:
            index = _first_best(values)
            values[index] = -np.inf
            option = self._option(index)
            options.setdefault((option.category, self.kept(option)), option)
        return list(options.values())

    @property
    def options(self) -> list[Option]:
        """Every option, in the order of `top_options`."""
        return self.top_options(len(self._values))

    def usual_worth(self, category: Category) -> float:
        """What having this category open adds to the rest of the game, on average."""
        values = points_to_come(self.card)
        return float(values[self.open_set] - values[self.open_set ^ bit_of(self.card, category)])


def _first_best(values: list[float]) -> int:
    good_enough = max(values) - TIE
    return next(index for index, value in enumerate(values) if value >= good_enough)
