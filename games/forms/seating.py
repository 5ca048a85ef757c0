"""Who sits at one device, and which card they play."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.forms.play import parse_names
from games.models import Game
from games.rules import CARDS, Mode, card_named, seated
from games.rules.modes import FEWEST_SEATS, MOST_SEATS
from games.web.forms import Malformed, keyword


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
