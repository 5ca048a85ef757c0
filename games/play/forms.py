"""Reads the form that starts a game: its day, who sits at the device, and their card."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from games.models import Game
from games.rules import CARDS, Mode, card_named, seated
from games.rules.modes import FEWEST_SEATS, MOST_SEATS
from games.rules.translation import translatable
from games.web.forms import Malformed, clean, keyword, tidy_name

_DATE = forms.DateField(
    required=False,
    input_formats=["%Y-%m-%d"],
    error_messages={"invalid": translatable("That is not a date. Write one like 2026-12-25.")},
)
_GAME_ID = forms.UUIDField(
    required=False,
    error_messages={"invalid": translatable("The game to replace is not a game id.")},
)


def parse_day(mode: Mode, data: QueryDict) -> date | None:
    day: date | None = clean(_DATE, keyword(data, "date"))
    if day and not mode.dated:
        raise Malformed(problem=_("Only the Daily has a date."))
    return day


def parse_names(mode: Mode, data: QueryDict) -> list[str]:
    if not mode.has_rivals:
        return []
    typed = [tidy_name(name) for name in data.getlist("name")]
    if len(typed) > mode.seats:
        sentence = _("%(mode)s takes %(seats)d names.")
        raise Malformed(problem=sentence % {"mode": _(mode.name), "seats": mode.seats})
    return typed


def parse_replace(data: QueryDict) -> UUID | None:
    uuid: UUID | None = clean(_GAME_ID, keyword(data, "replace"))
    return uuid


def parse_rematch(data: QueryDict) -> UUID | None:
    """Returns the id of the game whose names to offer. A mangled id is ignored."""
    with suppress(ValueError):
        return UUID(keyword(data, "rematch"))
    return None


class Seating(NamedTuple):
    mode: Mode
    names: Sequence[str]


def _chooses_seats(mode: Mode, data: QueryDict) -> bool:
    """Whether the form picks its own card and seats. `two_player` with no card does not."""
    return mode.is_party or (mode.has_rivals and bool(keyword(data, "card")))


def parse_seating(mode: Mode, data: QueryDict, replacing: Game | None) -> Seating:
    """Returns the mode and the names, where the card and the number of names decide the mode.

    If no names are sent, those of the game being replaced stay.
    """
    if not _chooses_seats(mode, data):
        return Seating(mode, parse_names(mode, data))
    key, seats = keyword(data, "card"), len(data.getlist("name"))
    if replacing and replacing.names and not seats:
        card = card_named(key) if key else replacing.mode_rules.card
        return Seating(seated(card, len(replacing.names)), replacing.names)
    chosen = seated(card_named(key), seats if mode.is_party else max(seats, mode.seats))
    return Seating(chosen, parse_names(chosen, data))


def as_typed(mode: Mode, data: QueryDict) -> Seating:
    """The valid seating nearest to what was sent, so that a refusal can show it for correction."""
    names = data.getlist("name")[: MOST_SEATS if _chooses_seats(mode, data) else mode.seats]
    names += [""] * (FEWEST_SEATS - len(names))
    return Seating(seated(CARDS.get(keyword(data, "card"), mode.card), len(names)), names)


def rearranged(data: QueryDict) -> Seating:
    """The seating after `add` has added a seat, or `remove` has dropped one, counted from 0."""
    names = data.getlist("name")
    if keyword(data, "add"):
        names.append("")
    if seat := keyword(data, "remove"):
        if seat not in map(str, range(len(names))):
            raise Malformed(problem=_("There is no such seat."))
        del names[int(seat)]
    return Seating(seated(card_named(keyword(data, "card")), len(names)), names)
