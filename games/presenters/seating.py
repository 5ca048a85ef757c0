"""Where the players of one device give their names and choose a card."""

from collections.abc import Sequence
from typing import NamedTuple

from games.rules import CARDS, Card
from games.rules.modes import FEWEST_SEATS, MOST_SEATS, stand_in


class SeatField(NamedTuple):
    name: str
    stand_in: str


class Setup(NamedTuple):
    seats: list[SeatField]
    card: Card
    cards: list[Card]
    can_add: bool
    can_remove: bool
    focus: str  # where to carry on after a change: last-name, add-seat or a card's key


def setup(names: Sequence[str], card: Card, rearranged: str) -> Setup:
    # A stand-in is left blank, so that it follows its seat's number when an earlier seat goes.
    seats = [
        SeatField("" if name == stand_in(seat) else name, stand_in(seat))
        for seat, name in enumerate(names)
    ]
    focus = {"add": "last-name", "remove": "add-seat", "card": card.key}.get(rearranged, "")
    count = len(seats)
    return Setup(seats, card, [*CARDS.values()], count < MOST_SEATS, count > FEWEST_SEATS, focus)
