"""Reads a try at a position, and a position for the analysis board."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.review.analysis import ROLLS_LEFT, TAPPED, Setting
from games.rules import CARDS, CLASSIC, Action, Card, Category, Dice, Kind
from games.rules.dice import DICE, FACES
from games.rules.translation import translatable
from games.web.forms import Malformed, is_set, keyword, parse_action

T = TypeVar("T")

_SEPARATORS = re.compile(r"[\s,;-]+")
_FACES = {str(face): face for face in FACES}
_KEYS = {category.key for card in CARDS.values() for category in card.categories}

NO_DICE = translatable("The field “dice” needs five faces from 1 to 6, like 33515.")
_NO_CARD = translatable(f"The field “card” must be {' or '.join(CARDS)}.")


class Reading(NamedTuple):
    setting: Setting  # a default stands in for each bad field, so that the rest is not lost
    problems: list[str]
    was_tapped: bool


def read_setting(data: QueryDict) -> Reading:
    problems: list[str] = []

    def read(parse: Callable[[], T], default: T) -> T:
        try:
            return parse()
        except Malformed as problem:
            problems.append(str(problem))
            return default

    was_tapped = any(name in data for name in TAPPED)
    card = read(lambda: _card(data), CLASSIC)
    still_open: tuple[Category, ...]
    if was_tapped:
        faces = tuple(_FACES.get(keyword(data, name), 0) for name in TAPPED)
        if not all(faces):
            sentence = _("You need all five dice. Tap a number for die %(number)d.")
            problems.append(sentence % {"number": faces.index(0) + 1})
        still_open = read(lambda: _ticked(card, data), ())
    else:
        faces = read(lambda: _dice(data) or _held(data), ())
        still_open = read(lambda: _open(card, _typed_keys(data)), ()) or card.categories
    rolls_left = read(lambda: _rolls_left(data), max(ROLLS_LEFT))
    faces += (0,) * (len(DICE) - len(faces))
    return Reading(Setting(card, faces, rolls_left, still_open), problems, was_tapped)


def _card(data: QueryDict) -> Card:
    if (key := keyword(data, "card") or CLASSIC.key) not in CARDS:
        raise Malformed(problem=_(_NO_CARD))
    return CARDS[key]


def _rolls_left(data: QueryDict) -> int:
    typed = keyword(data, "rolls_left") or str(max(ROLLS_LEFT))
    if typed not in map(str, ROLLS_LEFT):
        raise Malformed(problem=_("The field “rolls_left” must be 0, 1 or 2."))
    return int(typed)


def _faces(data: QueryDict, name: str, counts: tuple[int, ...], problem: str) -> Dice:
    typed = keyword(data, name)
    digits = _SEPARATORS.sub("", typed)
    if typed.startswith("-") or len(digits) not in counts or not set(digits) <= set(_FACES):
        raise Malformed(problem=problem)
    return tuple(_FACES[digit] for digit in digits)


def _dice(data: QueryDict) -> Dice:
    return _faces(data, "dice", (0, len(DICE)), _(NO_DICE))


def _held(data: QueryDict) -> Dice:
    problem = _("The field “held” takes up to four faces from 1 to 6, like 335.")
    return _faces(data, "held", tuple(range(len(DICE))), problem)


def _typed_keys(data: QueryDict) -> set[str]:
    """The category keys in `open`, which may be typed as names and separated by commas."""
    names = ",".join(data.getlist("open")).lower().split(",")
    return {_SEPARATORS.sub("_", name.strip()) for name in names} - {""}


def _open(card: Card, keys: set[str]) -> tuple[Category, ...]:
    known = [category.key for category in card.categories]
    if not keys.issubset(known):
        sentence = _("The field “open” takes a %(card)s category: %(choices)s.")
        raise Malformed(problem=sentence % {"card": _(card.name), "choices": ", ".join(known)})
    return tuple(category for category in card.categories if category.key in keys)


def _ticked(card: Card, data: QueryDict) -> tuple[Category, ...]:
    """The categories of this card that are ticked as open.

    The form sends both cards' categories, so that it can change card without a request.
    """
    elsewhere = _KEYS - {category.key for category in card.categories}
    if still_open := _open(card, _typed_keys(data) - elsewhere):
        return still_open
    raise Malformed(problem=_("At least one category must be open. Tap the ones you still have."))


def parse_try(data: QueryDict) -> Action:
    """Reads a try: a commit if it names a category, and otherwise a reroll."""
    # The practice board's own form always has the field, which is blank when Roll is pressed.
    is_commit = keyword(data, "category") or ("category" in data and not is_set(data, "board"))
    return parse_action(Kind.SCORE if is_commit else Kind.ROLL, data)
