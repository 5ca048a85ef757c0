"""Whose account and results a reviewer or an admin may act on."""

from games.models import Player, Removal, User
from games.moderation import queue


def why_not(by: User, user: User | None, *, admins_own: bool = False) -> str | None:
    """Why someone who has an action's permission may still not aim it at this account.

    Only an admin may touch an account with rights, or a link or an email address would borrow them.
    """
    if user == by and not (admins_own and by.is_superuser):
        return "That’s your own account, so an admin other than you must do this."
    if user and (user.is_staff or user.is_superuser) and not by.is_superuser:
        return "Only an admin can do this to a reviewer or an admin."
    return None


def why_not_by(reviewer: User, player: Player) -> str | None:
    """Why this reviewer may not take a result of the player's off the leaderboards."""
    if player.user_id == reviewer.pk and queue.has_flags(player.pk):
        return "You have a flag in the queue, so another reviewer must decide on your results."
    return None


def why_no_undo(removal: Removal, by: User) -> str | None:
    if removal.player.user_id == by.pk:
        return "This concerns your own account, so another reviewer must undo it."
    return None
