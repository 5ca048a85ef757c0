"""Finds the board that a request asks for, and renders it: whole, or the part that htmx swaps."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse

from games.challenges import friends
from games.core.addresses import absolute
from games.core.games import Snapshot, first_attempt, has_finished_daily, latest_shared_game
from games.core.log import log_of, salvaged
from games.core.seats import choice_in
from games.daily.queries import days_result
from games.history.forms import HistoryFilter
from games.history.queries import matching, neighbours
from games.lib import time
from games.models import Game, User
from games.models.game import NAME_LENGTH
from games.play.cookies import game_to_return_to, has_just_ended
from games.play.forms import Seating, as_typed, parse_rematch
from games.play.pages import Board
from games.rules import Mode, State, Status, daily, mode_named, new_game
from games.stats.services import add_up
from games.stats.sums import Sums
from games.web.access import own_games, own_snapshot, username_of
from games.web.errors import is_htmx
from games.web.forms import history_filters, is_set
from games.web.kept import kept_sessions
from games.web.last_board import last_board
from games.web.pieces import move_fields
from games.web.visitors import identify, token_of


def board_of(request: HttpRequest, game: Game, state: State | None = None) -> Board:
    now = time.now()
    if state is None:
        return board_from(request, Snapshot(game, log_of(game), now))
    return Board.of(game, state, now, identify(request), token_of(request))


def board_from(request: HttpRequest, snapshot: Snapshot) -> Board:
    state, damage = salvaged(snapshot.game, snapshot.log)
    who, token = identify(request), token_of(request)
    return Board.of(snapshot.game, state, snapshot.now, who, token, str(damage or ""))


def own_board(request: HttpRequest, uuid: UUID) -> Board:
    return board_from(request, own_snapshot(request, uuid))


def empty_board(request: HttpRequest, mode: Mode, day: date | None) -> Board:
    seating = _seating_to_offer(request, mode) if mode.has_rivals else Seating(mode, [])
    return seated_board(request, seating, day)


def seated_board(request: HttpRequest, seating: Seating, day: date | None = None) -> Board:
    now = time.now()
    state, who = new_game(seating.mode, "", now), identify(request)
    return Board(
        state,
        now,
        who,
        day=day,
        names=seating.names,
        token=token_of(request),
        seat_choice=seating.own_seat,
    )


def _seating_to_offer(request: HttpRequest, mode: Mode) -> Seating:
    """The names and card to fill in on an empty board.

    They are what was just refused, else a rematch's, else the last game's, else the visitor's name.
    """
    if "name" in request.POST:
        return as_typed(mode, request.POST)
    if latest := latest_shared_game(own_games(request), mode, parse_rematch(request.GET)):
        return Seating(latest.mode_rules, latest.names, choice_in(latest))
    return Seating(mode, [request.user.get_username()[:NAME_LENGTH], *[""] * (mode.seats - 1)])


def others_kept(request: HttpRequest) -> list[User]:
    """The players on this device who may be picked for a seat. With a token, there are none."""
    kept = {} if token_of(request) else kept_sessions(request)
    return [user for user in kept if user.pk != request.user.pk]


def show(
    request: HttpRequest,
    board: Board,
    refusal: str = "",
    status: int = 200,
    *,
    pending: str = "",
    asking: str = "",
    after_move: bool = False,
) -> HttpResponse:
    if board.names and (asking or not board.game):
        kept = [user.username for user in others_kept(request)]
        board = replace(board, username=username_of(request), kept=kept)
    if board.has_ended and request.path == board.path:
        board = replace(board, filters=history_filters(request.GET))
    sums = add_up(board.who, board.now) if board.has_ended else None
    context = board.context(
        refusal,
        pending,
        asking,
        move_fields=move_fields(request, board.state.step, board.token, plain=board.has_ended),
        absolute=partial(absolute, request),
        after_move=after_move,
        just_ended=has_just_ended(request, board),
    )
    result = context["result"]
    if sums and board.game and not result["just_ended"] and request.path == board.path:
        context["neighbours"] = _neighbours(request, board, board.game, sums)
    if not (result and result["challenge"] and board.game and board.game.challenge):
        return _rendered(request, board, context, status)
    # An entry's result sheet shows its place, so the results so far are no longer news.
    seen = friends.note_seen(request, board.game.challenge, result["challenge"].results)
    response = _rendered(request, board, {**context, **friends.menu_mark(request)}, status)
    if result["challenge"].results:
        friends.remember_seen(response, seen)
    return response


def _neighbours(request: HttpRequest, board: Board, game: Game, sums: Sums) -> list[str]:
    """The addresses of the games before and after this one in History, under its filter."""
    filters = HistoryFilter(request.GET).chosen
    games = matching(board.who, sums, **filters)
    return [
        board.addresses.link(reverse("game", args=[each]), **dict(board.filters)) if each else ""
        for each in neighbours(games, game, board.now, filters.get("sort", ""))
    ]


def _rendered(
    request: HttpRequest, board: Board, context: Mapping[str, Any], status: int
) -> HttpResponse:
    if is_htmx(request) and "HX-History-Restore-Request" not in request.headers:
        return HttpResponse(render_to_string("play/board.html", context), status=status)
    # Only the whole page has a masthead, so no move pays for this.
    is_due = not has_finished_daily(board.who, daily.day_of(board.now))
    page = {**context, "daily_is_due": is_due, "redraw": _redraw(board, context)}
    return render(request, "play/page.html", page, status=status)


def _redraw(board: Board, context: Mapping[str, Any]) -> dict[str, str] | None:
    """Where the board's form goes after a change of language or theme, to keep holds and names."""
    asking, pending = context["asking"], context["pending"]
    if board.state.mode.has_rivals and (asking or not board.game):
        return {"form": "play", "url": board.addresses.seats}
    if board.has_ended or not board.game:
        return None
    query = board.addresses.query(asking=asking, pending=pending.category.key if pending else "")
    return {"form": "play", "url": board.path + query}


def not_posted(request: HttpRequest, board: Board) -> HttpResponse:
    """Answers a GET of a form's address, as from the browser's bar, with the board."""
    response = show(request, board, status=405)
    response["Allow"] = "POST"
    return response


def board_left(request: HttpRequest) -> Board:
    now, left = time.now(), last_board(request)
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
    is_rematch = mode.has_rivals and parse_rematch(request.GET)
    waiting = None if is_rematch else game_to_return_to(request, mode, day, now)
    if waiting is None:
        has_tried = day is not None and first_attempt(own_games(request), day) is not None
        return replace(empty_board(request, mode, day), offers_replay=has_tried)
    return board_from(request, Snapshot(waiting, log_of(waiting), now))
