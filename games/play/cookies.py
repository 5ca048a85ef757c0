"""What the browser remembers of the board: which one it left, and that a game has just ended.

Looking at a board stores nothing on the server, so both are cookies.
"""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from games.core.games import DEFAULT_MODE, game_to_resume, owned_game, played_last
from games.lib import time
from games.models import Game
from games.play.pages import Board
from games.rules import MODE_NAMES, Mode, Status, mode_named
from games.web.access import own_games
from games.web.errors import is_htmx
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
    is_known = request.method == "POST" and request.COOKIES.get(LAST_BOARD_COOKIE, "").startswith(
        key
    )
    if not (is_known or token_of(request)):
        set_cookie(response, LAST_BOARD_COOKIE, f"{key}.{time.now().timestamp():.3f}")
    return response


def last_board(request: HttpRequest) -> Game | Mode:
    """The board last looked at, or the game played last if any device has played since."""
    games, visit = own_games(request), _last_visit(request)
    found = visit and (played_last(games, after=visit.at) or _looked_at(request, visit.key))
    return found or played_last(games) or DEFAULT_MODE


def game_to_return_to(
    request: HttpRequest, mode: Mode, day: date | None, now: datetime
) -> Game | None:
    """The open game that a mode's board shows.

    Two players may have two to choose from, and prefers the one that the visitor has just left.
    """
    left = last_board(request) if mode.has_rivals and not mode.is_party else None
    if isinstance(left, Game) and left.names and left.status(now) is Status.PLAYING:
        return left
    return game_to_resume(own_games(request), mode, day, now)


def _last_visit(request: HttpRequest) -> _Visit | None:
    key, _, seconds = request.COOKIES.get(LAST_BOARD_COOKIE, "").partition(".")
    with suppress(ValueError, OverflowError, OSError):
        return _Visit(key, datetime.fromtimestamp(float(seconds), UTC))
    return None


def _looked_at(request: HttpRequest, key: str) -> Game | Mode | None:
    with suppress(ValueError):
        return mode_named(key) if key in MODE_NAMES else owned_game(identify(request), UUID(key))
    return None


JUST_ENDED_COOKIE = "yacht_ended"
NEWS_FOR = timedelta(minutes=1)


def has_just_ended(request: HttpRequest, board: Board) -> bool:
    """Whether this request is the one that shows the game's end for the first time.

    Only a board in play posts or asks by script. A later visit is a plain GET.
    """
    end = board.game.ended_at(board.now) if board.game else None
    if end is None or board.now - end > NEWS_FOR:
        return False
    return request.method == "POST" or is_htmx(request) or _was_noted(request, board)


def note_just_ended(redirect: HttpResponse, board: Board) -> HttpResponse:
    """Sets a cookie that tells the page after a plain form's last move that the end is news.

    If the address said so, the news would come again with each reload.
    """
    if board.has_ended and not board.token:
        set_cookie(redirect, JUST_ENDED_COOKIE, board.path, NEWS_FOR)
    return redirect


def forget_just_ended(request: HttpRequest, response: HttpResponse, board: Board) -> HttpResponse:
    """Deletes the cookie that `note_just_ended` set, once its page has been shown."""
    if _was_noted(request, board):
        response.delete_cookie(JUST_ENDED_COOKIE, samesite="Lax")
    return response


def _was_noted(request: HttpRequest, board: Board) -> bool:
    return not board.token and request.COOKIES.get(JUST_ENDED_COOKIE) == board.path
