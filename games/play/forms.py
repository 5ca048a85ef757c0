"""Reads the form that starts a game: its day, who sits at the device, and their card."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from games.core.seats import NO_SEAT, SeatChoice, choice_in, own_seat, seat_named
from games.models import Game
from games.models.game import NAME_LENGTH
from games.rules import CARDS, Mode, card_named, seated
from games.rules.modes import FEWEST_SEATS, MOST_SEATS
from games.rules.translation import translatable
from games.web.forms import Malformed, clean, keyword, tidy_name

_DATE = forms.DateField(
    required=False,
    input_formats=["%Y-%m-%d"],
    error_messages={"invalid": translatable("That isn’t a date. Enter one like 2026-12-25.")},
)
_GAME_ID = forms.UUIDField(
    required=False,
    error_messages={"invalid": translatable("The game to replace isn’t a valid game ID.")},
)


def parse_day(mode: Mode, data: QueryDict) -> date | None:
    day: date | None = clean(_DATE, keyword(data, "date"))
    if day and not mode.dated:
        raise Malformed(problem=_("Only the Daily has a date."))
    return day


def _names(mode: Mode, data: QueryDict) -> list[str]:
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
    own_seat: SeatChoice = None


def _seat(data: QueryDict, field: str, seats: int) -> int:
    if (typed := keyword(data, field)) not in map(str, range(seats)):
        raise Malformed(problem=_("There’s no such player in this game."))
    return int(typed)


def parse_own_seat(data: QueryDict, seats: int, *, required: bool = False) -> SeatChoice:
    typed = keyword(data, "own_seat")
    if typed == NO_SEAT:
        return NO_SEAT
    return _seat(data, "own_seat", seats) if typed or required else None


def _chooses_seats(mode: Mode, data: QueryDict) -> bool:
    """Whether the form picks its own card and seats. `two_player` with no card does not."""
    return mode.is_party or (mode.has_rivals and bool(keyword(data, "card")))


def parse_seating(mode: Mode, data: QueryDict, replacing: Game | None) -> Seating:
    """Returns the mode, the names and the owner's seat. The card and the names decide the mode.

    If no names are sent, those of the game being replaced stay, and so does its owner's seat.
    """
    if not mode.has_rivals:
        return Seating(mode, [])
    key, sent = keyword(data, "card"), len(data.getlist("name"))
    old = replacing if replacing and replacing.names and not sent else None
    if not _chooses_seats(mode, data):
        names = _names(mode, data)
        if old and (old.log_length or len(old.names) != mode.seats):
            old = None  # with no card, only two seats that have yet to roll stay
    elif old:
        names = old.names
        mode = seated(card_named(key) if key else old.mode_rules.card, len(names))
    else:
        mode = seated(card_named(key), sent if mode.is_party else max(sent, mode.seats))
        names = _names(mode, data)
    choice = parse_own_seat(data, mode.seats)
    return Seating(mode, names, choice_in(old) if old and choice is None else choice)


def as_typed(mode: Mode, data: QueryDict) -> Seating:
    """The valid seating nearest to what was sent, so that a refusal can show it for correction."""
    names = data.getlist("name")[: MOST_SEATS if _chooses_seats(mode, data) else mode.seats]
    names += [""] * (FEWEST_SEATS - len(names))
    seating = Seating(seated(CARDS.get(keyword(data, "card"), mode.card), len(names)), names)
    with suppress(Malformed):
        return seating._replace(own_seat=parse_own_seat(data, len(names)))
    return seating


def rearranged(data: QueryDict, username: str, kept: Sequence[str]) -> Seating:
    """The seating after one of the form's buttons: `add`, `remove`, `mark` or `pick`.

    `kept` names the players who may be picked. A second `mark` or `pick` undoes the first.
    """
    names = data.getlist("name")
    choice = parse_own_seat(data, len(names))
    if keyword(data, "add"):
        names.append("")
    if keyword(data, "mark"):
        seat = _seat(data, "mark", len(names))
        choice = NO_SEAT if seat == own_seat(names, username, choice, kept) else seat
    if (picked := data.get("pick", "")) in kept:
        _pick(names, picked, choice)
    if keyword(data, "remove"):
        seat = _seat(data, "remove", len(names))
        del names[seat]
        if isinstance(choice, int) and choice >= seat:
            choice = NO_SEAT if choice == seat else choice - 1
    return Seating(seated(card_named(keyword(data, "card")), len(names)), names, choice)


def _pick(names: list[str], picked: str, choice: SeatChoice) -> None:
    """Seats a player in the first blank seat that the owner has not chosen, or unseats them."""
    free = [seat for seat, name in enumerate(names) if not name.strip() and seat != choice]
    if (seat := seat_named(names, picked)) is not None:
        names[seat] = ""
    elif free:
        names[free[0]] = picked[:NAME_LENGTH]
    else:
        names.append(picked[:NAME_LENGTH])
