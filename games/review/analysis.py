"""The analysis board: its controls, and every option in the position that they set."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from games.core.addresses import Addresses
from games.lib.formatting import how_often, tenths
from games.rules import CARDS, CLASSIC, TRADITIONAL, Card, Category, Dice, Hold
from games.rules.dice import DICE, FACES, ROLLS_PER_TURN
from games.rules.translation import translatable
from games.solver import Option, Position
from games.solver.outcomes import Outcomes, outcomes_of, turn_average
from games.solver.values import bit_of
from games.web import words

ROLLS_LEFT = tuple(reversed(range(ROLLS_PER_TURN)))
TAPPED = tuple(f"die{die + 1}" for die in DICE)  # each die's radio buttons need their own name


class Setting(NamedTuple):
    """What the board's controls say."""

    card: Card
    faces: Dice  # 0 for a die that is not set yet
    rolls_left: int
    open: tuple[Category, ...]

    @property
    def position(self) -> Position | None:
        if not (all(self.faces) and self.open):
            return None
        open_set = sum(bit_of(self.card, category) for category in self.open)
        return Position(self.card, open_set, self.faces, self.rolls_left)


class DieRow(NamedTuple):
    number: int
    field: str
    face: int
    faces: Sequence[int] = FACES


class Chip(NamedTuple):
    key: str
    name: str
    only_on: str  # a card's key, unless both have it
    is_open: bool


class Line(NamedTuple):
    """One option in the position, as a row of the page."""

    words: str
    hold: Hold
    is_best: bool
    gives_up: str
    this_turn: str
    to_come: str
    endings: SafeString
    onward: str  # the board for the next roll; blank if this ends the game
    is_commit: bool


class Example(NamedTuple):
    question: str
    position: Position


def _example(question: str, card: Card, dice: Dice, rolls_left: int, *keys: str) -> Example:
    still_open = map(card.category, keys) if keys else card.categories
    open_set = sum(bit_of(card, category) for category in still_open)
    return Example(question, Position(card, open_set, dice, rolls_left))


EXAMPLES = [
    _example(translatable("Take the full house, or break it up?"), CLASSIC, (5, 5, 5, 2, 2), 2),
    _example(
        translatable("Chase the straight, or keep the pair?"), TRADITIONAL, (2, 3, 4, 6, 6), 2
    ),
    _example(
        translatable("Where do you put a bad roll?"),
        CLASSIC,
        (2, 3, 3, 5, 6),
        0,
        "ones",
        "yacht",
        "chance",
    ),
]


def analysis_page(
    setting: Setting,
    addresses: Addresses,
    problems: Sequence[str],
    *,
    absolute: Callable[[str], str],
) -> dict[str, Any]:
    position = None if problems else setting.position
    return {
        "setting": setting,
        "cards": list(CARDS.values()),
        "dice": [DieRow(die + 1, TAPPED[die], setting.faces[die]) for die in DICE],
        "counts": ROLLS_LEFT,
        "chips": _chips(setting),
        "problems": problems,
        "lines": [_line(position, each, addresses) for each in position.options]
        if position
        else [],
        "examples": EXAMPLES,
        "shared_at": absolute(addresses.analysis(position)) if position else "",
    }


def _chips(setting: Setting) -> list[Chip]:
    """Lists both cards' categories, so that hiding either card's leaves the other in order."""
    keys = {card.key: [each.key for each in card.categories] for card in CARDS.values()}
    filled = set(keys[setting.card.key]) - {each.key for each in setting.open}
    chips: list[Chip] = []
    for card in CARDS.values():
        place = 0
        for category in card.categories:
            listed = [chip.key for chip in chips]
            if category.key in listed:
                place = listed.index(category.key)
            else:
                only_on = "" if all(category.key in each for each in keys.values()) else card.key
                chips.insert(
                    place, Chip(category.key, category.name, only_on, category.key not in filled)
                )
            place += 1
    return chips


def _line(position: Position, option: Option, addresses: Addresses) -> Line:
    ends, cost = outcomes_of(position, option), position.cost(option)
    return Line(
        words=words.describe(position, option),
        hold=option.hold,
        is_best=not cost,
        gives_up=words.cost(cost),
        this_turn=tenths(turn_average(ends)),
        to_come=tenths(words.to_come(position, option)),
        endings=_outcome_rows(position.card, ends),
        onward=_onward(position, option, addresses),
        is_commit=option.category is not None,
    )


def _outcome_rows(card: Card, ends: Outcomes) -> SafeString:
    """Draws a table row for each category that the turn can end in, likeliest first.

    A page has up to 400 of these, too many for a template's loop.
    """
    rows, names = [], words.category_names(card)
    for category, (chance, scoring, _) in sorted(ends.items(), key=lambda each: -each[1].chance):
        zero = chance - scoring
        as_zero = how_often(zero) if zero > 1e-12 else "\N{EM DASH}"
        rows.append(f"<tr><th>{names[category]}<td>{how_often(chance)}<td>{as_zero}")
    return SafeString("".join(rows))


def _onward(position: Position, option: Option, addresses: Addresses) -> str:
    card, still_open = position.card, position.turn.open
    if not option.category:
        return addresses.before_roll(
            card, still_open, position.rolls_left - 1, position.kept(option)
        )
    rest = [category for category in still_open if category is not option.category]
    return addresses.before_roll(card, rest, max(ROLLS_LEFT)) if rest else ""
