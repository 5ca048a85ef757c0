"""Tells the moment that a game ends from a later visit to its result."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from games.presenters.board import Board
from games.web.errors import is_htmx

COOKIE = "yacht_ended"
NEWS_FOR = timedelta(minutes=1)


def has_just_ended(request: HttpRequest, board: Board) -> bool:
    """Whether this request is the one that shows the game's end for the first time.

    Only a board in play posts or asks by script. A later visit is a plain GET.
    """
    end = board.game.ended_at(board.now) if board.game else None
    if end is None or board.now - end > NEWS_FOR:
        return False
    return request.method == "POST" or is_htmx(request) or _was_passed_on(request, board)


def pass_on(redirect: HttpResponse, board: Board) -> HttpResponse:
    """Sets a cookie that tells the page after a plain form's last move that the end is news.

    If the address said so, the news would come again with each reload.
    """
    if board.has_ended and not board.token:
        redirect.set_cookie(
            COOKIE,
            board.path,
            max_age=NEWS_FOR,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return redirect


def use_up(request: HttpRequest, response: HttpResponse, board: Board) -> HttpResponse:
    """Deletes the cookie that `pass_on` set, once its page has been shown."""
    if _was_passed_on(request, board):
        response.delete_cookie(COOKIE, samesite="Lax")
    return response


def _was_passed_on(request: HttpRequest, board: Board) -> bool:
    return not board.token and request.COOKIES.get(COOKIE) == board.path
