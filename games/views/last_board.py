"""Which board Play opens: the one that the visitor left.

Looking at a board stores nothing, so the browser keeps a cookie of the last one and when.
"""

from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from games.core.games import DEFAULT_MODE, game_to_resume, owned_game, played_last
from games.lib import time
from games.models import Game
from games.rules import MODE_NAMES, Mode, Status, mode_named
from games.web.access import own_games
from games.web.visitors import identify, token_of

COOKIE = "yacht_board"


class _Look(NamedTuple):
    key: str  # a game's id, or the mode of a board that had no game
    at: datetime


def remember(request: HttpRequest, response: HttpResponse, board: Game | Mode) -> HttpResponse:
    key = board.key if isinstance(board, Mode) else board.uuid.hex
    # A move dates itself in the log, so a run of them need not set the cookie each time.
    is_known = request.method == "POST" and request.COOKIES.get(COOKIE, "").startswith(key)
    if not (is_known or token_of(request)):
        response.set_cookie(
            COOKIE,
            f"{key}.{time.now().timestamp():.3f}",
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def recall(request: HttpRequest) -> Game | Mode:
    """The board last looked at, or the game played last if any device has played since."""
    games, look = own_games(request), _look(request)
    found = look and (played_last(games, after=look.at) or _looked_at(request, look.key))
    return found or played_last(games) or DEFAULT_MODE


def game_to_return_to(
    request: HttpRequest, mode: Mode, day: date | None, now: datetime
) -> Game | None:
    """The open game that a mode's board shows.

    Two players may have two to choose from, and prefers the one that the visitor has just left.
    """
    left = recall(request) if mode.has_rivals and not mode.is_party else None
    if isinstance(left, Game) and left.names and left.status(now) is Status.PLAYING:
        return left
    return game_to_resume(own_games(request), mode, day, now)


def _look(request: HttpRequest) -> _Look | None:
    key, _, seconds = request.COOKIES.get(COOKIE, "").partition(".")
    with suppress(ValueError, OverflowError, OSError):
        return _Look(key, datetime.fromtimestamp(float(seconds), UTC))
    return None


def _looked_at(request: HttpRequest, key: str) -> Game | Mode | None:
    with suppress(ValueError):
        return mode_named(key) if key in MODE_NAMES else owned_game(identify(request), UUID(key))
    return None
