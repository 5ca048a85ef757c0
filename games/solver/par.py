"""Works out a Daily's par (best play's score) and perfect (the most that its dice allow)."""

from collections.abc import Callable
from datetime import date
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from games.rules import (
    MODES,
    Action,
    Dice,
    Hold,
    Kind,
    Roll,
    State,
    Status,
    Turn,
    daily,
    new_game,
    play,
)
from games.rules.dice import DICE, ROLLS_PER_TURN, dice_after, face
from games.solver.hands import hand_row
from games.solver.positions import Position
from games.solver.values import all_open, scores

Choose = Callable[[State], Action]  # asked only once the turn has a roll

_DAILY = MODES["daily"]

# How many times each die is rerolled settles the hand: 243 plans, the shortest first.
_PLANS = sorted(product(range(ROLLS_PER_TURN), repeat=len(DICE)), key=lambda p: (max(p), sum(p)))


class Targets(NamedTuple):
    par: int
    perfect: int


@lru_cache(maxsize=1024)
def day_targets(day: date) -> Targets:
    return Targets(par_game(day).totals[0], sum(turn.points for turn in perfect_game(day)))


@lru_cache(maxsize=32)
def par_game(day: date) -> State:
    return play_out(day, lambda state: Position.of(state).best.action)


def play_out(day: date, choose: Choose) -> State:
    now = daily.opens_at(day)
    state = new_game(_DAILY, daily.seed_of(day), now)
    while state.logged_status is Status.PLAYING:
        state, _ = play(state, choose(state) if state.rolls else Action(Kind.ROLL), now)
    return state


@lru_cache(maxsize=32)
def perfect_game(day: date) -> tuple[Turn, ...]:
    card, seed = _DAILY.card, daily.seed_of(day)
    # By turn, category and plan.
    points = np.array(
        [
            scores(card)[:, [hand_row(hand) for hand in _reachable_hands(seed, turn)]]
            for turn in range(len(card.categories))
        ]
    )
    turns = []
    for turn, index in enumerate(_best_assignment(points.max(axis=2).tolist(), all_open(card))):
        rolls = _rolls_of(seed, turn, _PLANS[points[turn, index].argmax()])
        category = card.categories[index]
        turns.append(Turn(0, rolls, category, category.score(rolls[-1].dice)))
    return tuple(turns)


def _reachable_hands(seed: str, turn: int) -> list[Dice]:
    streams = [[face(seed, die, turn, n) for n in range(ROLLS_PER_TURN)] for die in DICE]
    return [tuple(streams[die][plan[die]] for die in DICE) for plan in _PLANS]


def _rolls_of(seed: str, turn: int, plan: tuple[int, ...]) -> tuple[Roll, ...]:
    holds: list[Hold] = [tuple(die for die in DICE if plan[die] <= n) for n in range(max(plan))]
    return tuple(
        Roll(held, dice_after(seed, turn, holds[:n])) for n, held in enumerate([(), *holds])
    )


def _best_assignment(points: list[list[float]], everything: int) -> list[int]:
    """The category for each turn that gives the highest total, from points by turn and category."""
    count = len(points)
    best: dict[int, tuple[float, int]] = {0: (0, 0)}  # open set: points to come, category to take
    for open_set in range(1, everything + 1):
        this_turn = points[count - open_set.bit_count()]
        best[open_set] = max(
            (this_turn[index] + best[open_set ^ (1 << index)][0], index)
            for index in range(count)
            if open_set >> index & 1
        )
    order, open_set = [], everything
    while open_set:
        order.append(best[open_set][1])
        open_set ^= 1 << order[-1]
    return order
