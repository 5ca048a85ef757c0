"""The dice in the tray and the rows of the scorecard."""

from collections.abc import Sequence
from typing import NamedTuple

from games.rules import Category, State, bank_pattern
from games.rules.dice import DICE
from games.rules.errors import Unconfirmed


class Die(NamedTuple):
    place: int
    face: int  # 0 before the turn's first roll
    held: bool
    rolled: bool  # by the latest roll
    enabled: bool


class Cell(NamedTuple):
    kind: str  # locked, preview, miss or empty
    text: str
    spoken: str


class Row(NamedTuple):
    category: Category
    cells: tuple[Cell, ...]  # one for each seat
    enabled: bool
    question: str  # asked before committing here, where the mode confirms
    pending: bool
    latest: bool


class Pattern(NamedTuple):
    category: Category
    points: int | None  # set on the one that Bank would take


_EMPTY = Cell("empty", "", "")


def dice(state: State, playable: bool) -> list[Die]:
    if not state.rolls:
        return [Die(place, 0, False, False, False) for place in DICE]
    roll, enabled = state.rolls[-1], playable and state.can_hold
    return [
        Die(place, face, place in state.held, place not in roll.held, enabled)
        for place, face in enumerate(roll.dice)
    ]


def rows(state: State, names: Sequence[str], playable: bool, pending: str = "") -> list[Row]:
    mode, seat, faces = state.mode, state.seat, state.dice
    filled = [state.filled(each) for each in range(mode.seats)]
    speakers = [f"{name} " for name in names] or [""]
    latest = state.turns[-1].category if state.turns and not faces else None
    result = []
    for category in mode.categories:
        cells = [
            Cell("locked", str(card[category]), f"{who}scored") if category in card else _EMPTY
            for who, card in zip(speakers, filled, strict=False)
        ]
        enabled, question = playable and bool(faces) and category not in filled[seat], ""
        if enabled:
            points = category.score(faces)
            kind, text = ("preview", str(points)) if points else ("miss", mode.miss_preview)
            cells[seat] = Cell(kind, text, "would score" if points else "would score nothing")
            if mode.needs_confirmation(points):
                question = Unconfirmed.sentence.format(points=points, category=category.name)
        is_pending = category.key == pending
        result.append(
            Row(category, tuple(cells), enabled, question, is_pending, category is latest)
        )
    return result


def patterns(state: State, playable: bool) -> list[Pattern]:
    taken = bank_pattern(state.dice) if playable and state.dice else None
    return [
        Pattern(each, each.score(state.dice) if each is taken else None)
        for each in state.mode.categories
    ]
