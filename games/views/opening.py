"""Which board a visitor is shown when they name no game."""

from dataclasses import replace
from datetime import date

from django.http import HttpRequest

from games.core.games import Snapshot, first_attempt
from games.core.log import log_of
from games.daily.queries import days_result
from games.lib import time
from games.presenters.board import Board
from games.rules import Mode, Status, daily, mode_named
from games.views import last_board
from games.views.boards import board_from, board_of, empty_board
from games.web.access import own_games
from games.web.forms import is_set


def board_left(request: HttpRequest) -> Board:
    now, left = time.now(), last_board.recall(request)
    if isinstance(left, Mode):
        return board_to_open(request, left)
    if left.status(now) is not Status.PLAYING:
        return board_to_open(request, mode_named(left.mode))
    return board_from(request, Snapshot(left, log_of(left), now))


def board_to_open(request: HttpRequest, mode: Mode, day: date | None = None) -> Board:
    """The mode's board. A Daily already played shows its result, unless it is being replayed."""
    board = ready_board(request, mode, day)
    if board.game or board.day is None or is_set(request.GET, "replay"):
        return board
    played = days_result(own_games(request), board.day, board.now)
    return board_of(request, played) if played else board


def ready_board(request: HttpRequest, mode: Mode, day: date | None = None) -> Board:
    now = time.now()
    if mode.dated:
        day = day or daily.day_of(now)
        daily.check_exists(day, now)
    waiting = last_board.game_to_return_to(request, mode, day, now)
    if waiting is None:
        has_tried = day is not None and first_attempt(own_games(request), day) is not None
        return replace(empty_board(request, mode, day), offers_replay=has_tried)
    return board_from(request, Snapshot(waiting, log_of(waiting), now))
