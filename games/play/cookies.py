"""What follows from the browser's cookies: the game to return to, and that one has just ended."""

from datetime import date, datetime, timedelta

from django.http import HttpRequest, HttpResponse

from games.core.games import game_to_resume
from games.models import Game
from games.play.pages import Board
from games.rules import Mode, Status
from games.web.access import own_games
from games.web.errors import is_htmx
from games.web.last_board import last_board
from games.web.visitors import set_cookie


def game_to_return_to(
    request: HttpRequest, mode: Mode, day: date | None, now: datetime
) -> Game | None:
    """The open game that a mode's board shows.

    Party may have two to choose from, and prefers the one that the visitor has just left.
    """
    left = last_board(request) if mode.has_rivals and not mode.is_party else None
    if isinstance(left, Game) and left.names and left.status(now) is Status.PLAYING:
        return left
    return game_to_resume(own_games(request), mode, day, now)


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
