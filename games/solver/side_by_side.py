"""Two cards played on the same dice, turn by turn, and where the gap between them came from."""

from itertools import zip_longest
from typing import NamedTuple

from games.rules import State, Turn
from games.solver.review import has_review, review_seat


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
