"""Splits a finished card's score, exactly: optimal average + luck - cost."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from games.rules import Card, Category, Mode, State, Status, Turn
from games.rules.dice import ROLLS_PER_TURN
from games.solver.positions import Option, Position
from games.solver.tables import all_open, bit_of, optimal_average


class Decision(NamedTuple):
    """A roll, and what the player did about it."""

    round: int
    roll: int
    banked: int  # points already on the card
    position: Position
    chosen: Option
    committed_to: Category  # where this turn ended up
    luck: float
    cost: float

    def expected_final(self, option: Option) -> float:
        return self.banked + option.value


class SeatReview(NamedTuple):
    expected: float
    luck: float
    cost: float
    score: int
    decisions: list[Decision]

    @property
    def card(self) -> Card:
        return self.decisions[0].position.card

    @property
    def choices(self) -> list[Decision]:
        """The decisions that had more than one option."""
        return [each for each in self.decisions if not each.position.is_forced]

    def costliest(self, count: int) -> list[Decision]:
        costly = [each for each in self.decisions if each.cost]
        return sorted(costly, key=lambda each: -each.cost)[:count]


class NoReview(StrEnum):
    MODE = "Rush has no review: there, time matters more than the odds."
    UNFINISHED = "Only a finished game has a review."


def why_no_review(mode: Mode, logged_status: Status) -> NoReview | None:
    if not mode.has_review:
        return NoReview.MODE
    return None if logged_status is Status.FINISHED else NoReview.UNFINISHED


def has_review(state: State) -> bool:
    return why_no_review(state.mode, state.logged_status) is None


def review_seat(state: State, seat: int) -> SeatReview:
    card = state.mode.card
    decisions = list(_decisions(card, state.turns_of(seat)))
    return SeatReview(
        expected=optimal_average(card),
        luck=sum(each.luck for each in decisions),
        cost=sum(each.cost for each in decisions),
        score=state.totals[seat],
        decisions=decisions,
    )


def _decisions(card: Card, turns: Sequence[Turn]) -> Iterator[Decision]:
    open_set, banked, expected = all_open(card), 0, optimal_average(card)
    for round_, turn in enumerate(turns, start=1):
        for number, roll in enumerate(turn.rolls, start=1):
            position = Position(card, open_set, roll.dice, ROLLS_PER_TURN - number)
            if number < len(turn.rolls):
                chosen = position.reroll(turn.rolls[number].held)
            else:
                chosen = position.commit(turn.category)
            luck, cost = position.best.value - expected, position.cost(chosen)
            yield Decision(round_, number, banked, position, chosen, turn.category, luck, cost)
            expected = chosen.value
        open_set ^= bit_of(card, turn.category)
        banked += turn.points
        expected -= turn.points
