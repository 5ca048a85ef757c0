"""The page that sets the visitor's game beside another on the same dice."""

from typing import NamedTuple, TypedDict

from games.presenters import story, words
from games.rules import Dice, State, Status, Turn
from games.solver.side_by_side import Side, SideBySide, TurnPair, side_by_side

BEST_PLAY = "best play"  # a rival that is no name, so takes a capital only at the start


class Played(NamedTuple):
    name: str
    side: Side | None
    throws: list[story.Throw]


class Round(NamedTuple):
    number: int
    lines: list[Played]  # one, where both played it alike
    marks: list[str]


class Gap(NamedTuple):
    """The visitor's lead in whole points, split into luck and choices. Luck gets the remainder."""

    total: int
    luck: int
    choices: int


class SideBySidePage(TypedDict):
    occasion: str
    rival: str
    scores: list[tuple[str, int, bool]]  # with whether the game was abandoned
    verdict: str
    gap: Gap | None
    parting: str
    deciding: str
    rounds: list[Round]
    back: tuple[str, str]  # a label and an address


def side_by_side_page(
    ours: State, theirs: State, rival: str, *, occasion: str, back: tuple[str, str]
) -> SideBySidePage:
    compared = side_by_side(ours, theirs)
    split, gap = compared.split, None
    if split:
        gap = Gap(split.gap, split.gap - round(split.choices), round(split.choices))
    return {
        "occasion": occasion,
        "rival": rival,
        "scores": [
            (name, state.totals[0], state.logged_status is Status.ABANDONED)
            for name, state in (("You", ours), (_leading(rival), theirs))
        ],
        "verdict": _verdict(gap),
        "gap": gap,
        "parting": _parting(compared, rival),
        "deciding": _deciding(compared, rival),
        "rounds": [_round(each, compared, rival) for each in compared.turns],
        "back": back,
    }


def _leading(rival: str) -> str:
    return rival.capitalize() if rival == BEST_PLAY else rival


def _verdict(gap: Gap | None) -> str:
    if gap is None:
        return "An abandoned game has no final score, so there is no gap to explain."
    if not gap.total:
        return "You finished level."
    return f"You finished {abs(gap.total)} {'ahead' if gap.total > 0 else 'behind'}."


def _parting(compared: SideBySide, rival: str) -> str:
    pair = compared.parted_in
    if not (pair and pair.ours and pair.theirs):
        any_shared = any(each.is_alike for each in compared.turns)
        return "You made the same choices in every turn that you both played." if any_shared else ""
    ours, theirs = pair.ours.turn, pair.theirs.turn
    roll = next(n for n in range(len(ours.rolls)) if _after(ours, n) != _after(theirs, n))
    did, instead = _did(ours, roll), _did(theirs, roll)
    if did == instead:
        instead = "held the same faces on other dice"
    dice = words.listed(ours.rolls[roll].dice)
    return f"You parted in round {pair.round}. On {dice} you {did}, and {rival} {instead}."


def _after(turn: Turn, roll: int) -> object:
    """The choice made after this roll: the places held, or the category."""
    return turn.rolls[roll + 1].held if roll + 1 < len(turn.rolls) else turn.category


def _did(turn: Turn, roll: int) -> str:
    if roll + 1 == len(turn.rolls):
        return f"scored {turn.points} in {turn.category.name}"
    kept: Dice = tuple(sorted(turn.rolls[roll].dice[die] for die in turn.rolls[roll + 1].held))
    return f"held {words.listed(kept)}" if kept else "rerolled all five"


def _deciding(compared: SideBySide, rival: str) -> str:
    pair = compared.split and compared.split.decided_in
    if not (pair and pair.ours and pair.theirs):
        return ""
    ours, theirs = pair.ours.turn, pair.theirs.turn
    return (
        f"Round {pair.round} did most to decide it: you took {ours.points} in "
        f"{ours.category.name}, and {rival} took {theirs.points} in {theirs.category.name}."
    )


def _round(pair: TurnPair, compared: SideBySide, rival: str) -> Round:
    sides = [("You", pair.ours), (_leading(rival), pair.theirs)]
    if pair.is_alike and pair.ours and pair.theirs and pair.ours.total == pair.theirs.total:
        sides = [("Both", pair.ours)]
    lines = [
        Played(name, side, story.throws(side.turn.rolls) if side else []) for name, side in sides
    ]
    marks = {
        "Parted here": pair is compared.parted_in,
        "Decided here": compared.split is not None and pair is compared.split.decided_in,
    }
    return Round(pair.round, lines, [mark for mark, applies in marks.items() if applies])
