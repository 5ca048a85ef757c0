"""Decides which seat of a shared game is whose."""

from collections.abc import Sequence
from typing import Any, Final, Literal

from games.lib.names import loose_spelling, spelling
from games.models import Game
from games.models.game import NAME_LENGTH

NO_SEAT: Final = "none"
SeatChoice = int | Literal["none"] | None  # None leaves it to `default_seat`


def seat_named(names: Sequence[str], username: str) -> int | None:
    """The seat that bears an account's name, or as much of it as a seat has room for."""
    matches = (
        seat
        for spelt in (spelling, loose_spelling)
        for seat, name in enumerate(names)
        if spelt(name) in (spelt(username), spelt(username[:NAME_LENGTH]))
    )
    return next(matches, None) if username else None


def default_seat(names: Sequence[str], username: str) -> int:
    """The owner's seat unless they choose: the one with their account's name, or else the first."""
    return seat_named(names, username) or 0


def own_seat(names: Sequence[str], username: str, choice: SeatChoice) -> int | None:
    if choice is None:
        return default_seat(names, username)
    return None if choice == NO_SEAT else choice


def seat_columns(names: Sequence[str], username: str, choice: SeatChoice) -> dict[str, Any]:
    """The columns of a shared game that say which seat is its owner's."""
    return {"own_seat": own_seat(names, username, choice), "seat_by_default": choice is None}


def choice_in(game: Game) -> SeatChoice:
    if game.seat_by_default or not game.names:
        return None
    return NO_SEAT if game.own_seat is None else game.own_seat
