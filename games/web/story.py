"""A game told turn by turn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.rules import Dice, Hold, Roll, State, Turn


class Throw(NamedTuple):
    dice: Dice
    kept: Hold  # for the next roll


class Line(NamedTuple):
    round: int
    name: str
    throws: list[Throw]
    turn: Turn | None  # None for a turn that was never committed
    total: int


def throws(rolls: Sequence[Roll]) -> list[Throw]:
    kept = [*(roll.held for roll in rolls[1:]), ()]
    return [Throw(roll.dice, held) for roll, held in zip(rolls, kept, strict=False)]


def lines(state: State, names: Sequence[str] = ()) -> Iterator[Line]:
    seats = state.mode.seats
    names, totals = names or [""], [0] * seats
    for number, turn in enumerate(state.turns):
        totals[turn.seat] += turn.points
        name, total = names[turn.seat], totals[turn.seat]
        yield Line(number // seats + 1, name, throws(turn.rolls), turn, total)
    if state.rolls:
        yield Line(state.round, names[state.seat], throws(state.rolls), None, totals[state.seat])
