"""Which board the visitor left. Looking at one stores nothing on the server, so it is a cookie."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from games.core.games import DEFAULT_MODE, owned_game, played_last
from games.lib import time
from games.models import Game
from games.rules import MODE_NAMES, Mode, mode_named
from games.web.access import own_games
from games.web.visitors import identify, set_cookie, token_of

LAST_BOARD_COOKIE = "yacht_board"


class _Visit(NamedTuple):
    key: str  # a game's id, or the mode of a board that had no game
    at: datetime


def remember_board(
    request: HttpRequest, response: HttpResponse, board: Game | Mode
) -> HttpResponse:
    key = board.key if isinstance(board, Mode) else board.uuid.hex
    # A move dates itself in the log, so a run of them need not set the cookie each time.
    remembered = request.COOKIES.get(LAST_BOARD_COOKIE, "")
    is_known = request.method == "POST" and remembered.startswith(key)
    if not (is_known or token_of(request)):
        set_cookie(response, LAST_BOARD_COOKIE, f"{key}.{time.now().timestamp():.3f}")
    return response


def last_board(request: HttpRequest) -> Game | Mode:
    """The board last looked at, or the game played last if any device has played since."""
    games, visit = own_games(request), _last_visit(request)
    found = visit and (played_last(games, after=visit.at) or _looked_at(request, visit.key))
    return found or played_last(games) or DEFAULT_MODE


def _last_visit(request: HttpRequest) -> _Visit | None:
    key, _, seconds = request.COOKIES.get(LAST_BOARD_COOKIE, "").partition(".")
    with suppress(ValueError, OverflowError, OSError):
        return _Visit(key, datetime.fromtimestamp(float(seconds), UTC))
    return None


def _looked_at(request: HttpRequest, key: str) -> Game | Mode | None:
    with suppress(ValueError):
        return mode_named(key) if key in MODE_NAMES else owned_game(identify(request), UUID(key))
    return None
