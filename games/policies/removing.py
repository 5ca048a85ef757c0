"""Which results an admin can take off the boards, and who can put one back."""

from datetime import datetime
from enum import StrEnum

from games.core.ranking import why_unranked
from games.models import Game, Removal, User
from games.rules import daily


class Unremovable(StrEnum):
    NOT_A_DAILY = "This game is on no board: it is not a Daily."
    REMOVED = "This result is off the board already."
    PLAYING = "This game is on no board: it has not been finished."
    ABANDONED = "This game is on no board: it was abandoned."
    LATE = "This game is on no board: it came too late for its day."
    GUEST = "This game is on no board: its day closed while the player was a guest."


class NotBy(StrEnum):
    OWN_FLAG = "You have a flag in the queue, so another reviewer must decide on your results."


class NoUndo(StrEnum):
    OWN = "This concerns your own account, so another reviewer must undo it."


def why_unremovable(game: Game, now: datetime, *, removed: bool) -> Unremovable | None:
    """Why an admin cannot remove this result, if they cannot.

    An unlisted player's result can be removed for as long as it could come to show.
    """
    if because := why_unranked(game, removed=removed):
        return Unremovable[because.name]
    assert game.date is not None
    if game.player.user_id is None and daily.is_closed(game.date, now):
        return Unremovable.GUEST
    return None


def why_no_undo(removal: Removal, by: User) -> NoUndo | None:
    return NoUndo.OWN if removal.player.user_id == by.pk else None
