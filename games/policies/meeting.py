"""Decides which of two first attempts on the same dice stands, when a sign-in joins them."""

from datetime import datetime

from games.core.disclosure import is_sealed
from games.models import Game
from games.rules import daily


def attempt_that_stands(guests: Game, accounts: Game, now: datetime, *, removed: bool) -> Game:
    """The one started first, while the Daily or challenge is open. Otherwise it is the account's.

    `removed` says that an admin removed a result of the account's on that day. Signing in must not
    be a way around that.
    """
    is_open = not daily.is_closed(accounts.date, now) if accounts.date else is_sealed(accounts, now)
    if is_open and not removed:
        return min(guests, accounts, key=lambda game: (game.started_at, game.pk))
    return accounts
