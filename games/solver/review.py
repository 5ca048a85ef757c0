"""Splits a finished card's score exactly, as optimal average + luck - cost, and compares two."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import zip_longest
from typing import NamedTuple

from games.rules import Card, Category, Mode, State, Status, Turn
from games.rules.dice import ROLLS_PER_TURN
from games.solver.positions import Option, Position
from games.solver.values import all_open, bit_of, optimal_average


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
    MODE = "Rush has no review, because speed matters more than the odds."
    UNFINISHED = "Only finished games have a review."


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


class Side(NamedTuple):
    turn: Turn
    total: int  # with this turn
    luck: float
    cost: float


class TurnPair(NamedTuple):
    round: int
    ours: Side | None  # None once that game had been abandoned
    theirs: Side | None

    @property
    def is_alike(self) -> bool:
        return bool(self.ours and self.theirs and self.ours.turn == self.theirs.turn)

    @property
    def swing(self) -> float:
        """What the turn did to our expected lead at the end. Swings add up to the final gap."""
        ours, theirs = (side.luck - side.cost if side else 0.0 for side in (self.ours, self.theirs))
        return ours - theirs


class Split(NamedTuple):
    """The gap between two scores, as `luck + choices` exactly."""

    gap: int
    luck: float
    choices: float
    decided_in: TurnPair | None  # the largest swing towards the winner; None in a draw


class SideBySide(NamedTuple):
    turns: list[TurnPair]
    parted_in: TurnPair | None  # the first turn that both played, and played differently
    split: Split | None  # only if both cards were finished


def side_by_side(ours: State, theirs: State) -> SideBySide:
    """Compares the first seats of two games with one seed and one card, turn by turn."""
    pairs = zip_longest(_sides(ours), _sides(theirs))
    turns = [TurnPair(number, *pair) for number, pair in enumerate(pairs, start=1)]
    parted_in = next(
        (each for each in turns if each.ours and each.theirs and not each.is_alike), None
    )
    split = _split(turns) if has_review(ours) and has_review(theirs) else None
    return SideBySide(turns, parted_in, split)


def _sides(state: State) -> list[Side]:
    decisions, sides, total = review_seat(state, 0).decisions, [], 0
    for number, turn in enumerate(state.turns_of(0), start=1):
        made = [each for each in decisions if each.round == number]
        total += turn.points
        luck, cost = sum(each.luck for each in made), sum(each.cost for each in made)
        sides.append(Side(turn, total, luck, cost))
    return sides


def _split(turns: list[TurnPair]) -> Split:
    pairs = [(each.ours, each.theirs) for each in turns if each.ours and each.theirs]
    gap = sum(ours.turn.points - theirs.turn.points for ours, theirs in pairs)
    return Split(
        gap,
        luck=sum(ours.luck - theirs.luck for ours, theirs in pairs),
        choices=sum(theirs.cost - ours.cost for ours, theirs in pairs),
        decided_in=max(turns, key=lambda each: each.swing * gap) if gap else None,
    )
