"""Decides which seat of a shared game is whose."""

from collections.abc import Sequence
from typing import Any, Final, Literal

from django.db.models import Q

from games.core import counting
from games.lib.names import loose_spelling, spelling
from games.models import Claim, Game, GameQuerySet
from games.models.game import NAME_LENGTH
from games.rules import Refusal, Status
from games.rules.modes import stand_in

NO_SEAT: Final = "none"
SeatChoice = int | Literal["none"] | None  # None leaves it to `default_seat`


def seat_named(names: Sequence[str], username: str) -> int | None:
    """The seat that bears an account's name, or as much of it as a seat has room for.

    A seat that was left blank bears nobody's, even if an account is called "Player 2".
    """
    matches = (
        seat
        for spelt in (spelling, loose_spelling)
        for seat, name in enumerate(names)
        if name != stand_in(seat)
        and spelt(name) in (spelt(username), spelt(username[:NAME_LENGTH]))
    )
    return next(matches, None) if username else None


def default_seat(names: Sequence[str], username: str, kept: Sequence[str] = ()) -> int | None:
    """The owner's seat unless they choose: the one with their account's name, or else the first.

    It passes over the seats of `kept`, the other players on the device, and so may be none.
    """
    if (named := seat_named(names, username)) is not None:
        return named
    theirs = {seat_named(names, name) for name in kept}
    return next((seat for seat in range(len(names)) if seat not in theirs), None)


def own_seat(
    names: Sequence[str], username: str, choice: SeatChoice, kept: Sequence[str] = ()
) -> int | None:
    if choice is None:
        return default_seat(names, username, kept)
    return None if choice == NO_SEAT else choice


def seat_columns(
    names: Sequence[str], username: str, choice: SeatChoice, kept: Sequence[str] = ()
) -> dict[str, Any]:
    """The columns of a shared game that say which seat is its owner's.

    Making way for a kept player is stored as a choice, since only this device knows who is kept.
    """
    seat = own_seat(names, username, choice, kept)
    is_default = choice is None and seat == default_seat(names, username)
    return {"own_seat": seat, "seat_by_default": is_default}


def choice_in(game: Game) -> SeatChoice:
    if game.seat_by_default or not game.names:
        return None
    return NO_SEAT if game.own_seat is None else game.own_seat


class SeatTaken(Refusal):
    sentence = "Someone has already claimed that score."


def seat_holders() -> GameQuerySet:
    """The games that can hold a seat against others. A file could claim any, so imports can't."""
    return Game.objects.filter(counting.played_here(), player__deleted_at=None)


def same_game(game: Game) -> GameQuerySet:
    """The game as it was played, and the copies that its seats' players hold."""
    return seat_holders().filter(Q(uuid=game.original_id) | Q(original=game.original_id))


def seats_of_others(game: Game) -> set[int]:
    """The seats that are in other people's records, or promised to them."""
    if game.imported:
        return set()
    same = same_game(game)
    held = same.exclude(pk=game.pk).values_list("own_seat", flat=True)
    promises = Claim.objects.filter(game__in=same, user__isnull=False)
    promises = promises.exclude(user__player=game.player_id)  # a guest's game that became theirs
    promised = promises.exclude(game__logged_status=Status.ABANDONED).values_list("seat", flat=True)
    return {seat for seat in (*held, *promised) if seat is not None}


def is_taken(game: Game, seat: int) -> bool:
    return seat == game.own_seat or seat in seats_of_others(game)


def may_be_claimed(game: Game) -> bool:
    """Whether the game's other players can be given links to it."""
    return game.logged_status == Status.FINISHED and not game.imported
