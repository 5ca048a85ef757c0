"""Whose account a reviewer or an admin may act on."""

from games.models import User


def why_not(by: User, user: User | None, *, admins_own: bool = False) -> str | None:
    """Why someone who has an action's permission may still not aim it at this account.

    Only an admin may touch an account with rights, or a link or an email address would borrow them.
    """
    if user == by and not (admins_own and by.is_superuser):
        return "That’s your own account, so an admin other than you must do this."
    if user and (user.is_staff or user.is_superuser) and not by.is_superuser:
        return "Only an admin can do this to a reviewer or an admin."
    return None
