"""Starting a game, looking at it, and moving in it."""

from datetime import date
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe

from games import time, visitors
from games.forms import play as parse
from games.models import Game
from games.presenters.board import Board
from games.queries.games import Snapshot, mode_played_last, waiting_game
from games.queries.log import log_of, salvaged
from games.rules import Kind, Mode, Refusal, StaleStep, daily
from games.rules.errors import Unconfirmed
from games.services import play
from games.services.limits import TooManyGames
from games.views.access import NO_SUCH_GAME, own_games, own_snapshot
from games.views.boards import board_from, board_of, empty_board, own_board, show
from games.views.errors import NotFound, is_htmx, problem


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    try:
        if parse.keyword(request.GET, "mode") or parse.is_set(request.GET, "daily"):
            mode = parse.parse_mode(request.GET)
            board = _ready_board(request, mode, parse.parse_day(mode, request.GET))
        else:
            board = _ready_board(request)
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    response = show(request, board)
    if not (request.user.is_authenticated or visitors.cookie_of(request) or board.token):
        # Given out before the first move, so that a double click cannot make two guests.
        visitors.set_guest_cookie(response, visitors.new_secret())
    return response


@require_safe
def game(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return show(request, own_board(request, uuid))


@visitors.csrf_unless_cookieless
def ask_before_hint(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Says what a hint would cost, and writes nothing."""
    return show(request, own_board(request, uuid), asking="hint")


@visitors.csrf_unless_cookieless
def move(request: HttpRequest, uuid: UUID, kind: Kind) -> HttpResponse:
    game, log, _ = snapshot = own_snapshot(request, uuid)
    if request.method != "POST":
        return _not_posted(request, board_from(request, snapshot))
    try:
        action = parse.parse_action(kind, request.POST)
        state = play.act(game, action, log=log)
    except Game.DoesNotExist:
        raise NotFound(NO_SUCH_GAME) from None
    except Unconfirmed:
        return show(request, own_board(request, uuid), pending=action.category)
    except Refusal as refusal:
        status = 409 if isinstance(refusal, StaleStep) else 422
        return show(request, own_board(request, uuid), str(refusal), status)
    if kind is Kind.HOLD:
        return HttpResponse(status=204)
    board = board_of(request, game, state)
    if is_htmx(request):
        return show(request, board, after_move=True)
    return HttpResponseRedirect(board.url)


@visitors.csrf_unless_cookieless
def start(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _not_posted(request, _ready_board(request))
    mode = None
    try:
        mode = parse.parse_mode(request.POST)
        return _start(request, mode)
    except Game.DoesNotExist:
        raise NotFound(NO_SUCH_GAME) from None
    except TooManyGames as error:
        return problem(request, 429, str(error))
    except Refusal as refusal:
        return show(request, _ready_board(request, mode), str(refusal), 422)


def _start(request: HttpRequest, mode: Mode) -> HttpResponse:
    day, names = parse.parse_day(mode, request.POST), parse.parse_names(mode, request.POST)
    replacing = None
    if uuid := parse.parse_replace(request.POST):
        old = own_board(request, uuid)
        assert old.game is not None
        replacing = old.game
        play.check_replaceable(replacing, mode, day)
        if old.has_progress and not parse.is_set(request.POST, "confirm"):
            return show(request, old, asking="new-game")

    who, token, cookie = visitors.identify(request), "", ""
    if visitors.is_cookieless(request) or visitors.token_of(request):
        token = visitors.new_secret()
        who = visitors.guest_with_token(token)
    elif not who.user_id:
        cookie = visitors.cookie_of(request) or visitors.new_secret()
        who = visitors.guest_with_cookie(cookie)
    game = play.start(
        who,
        mode,
        day=day,
        names=names,
        roll=parse.is_set(request.POST, "roll"),
        replacing=replacing,
        client=visitors.client_address(request),
    )

    now = time.now()
    state, damage = salvaged(game, log_of(game))
    board = Board.of(game, state, now, who, token, str(damage or ""))
    response = show(request, board) if is_htmx(request) else HttpResponseRedirect(board.url)
    if cookie:
        visitors.set_guest_cookie(response, cookie)
    return response


def _not_posted(request: HttpRequest, board: Board) -> HttpResponse:
    """Answers a GET of a form's address, as from the browser's bar, with the board."""
    response = show(request, board, status=405)
    response["Allow"] = "POST"
    return response


def _ready_board(request: HttpRequest, mode: Mode | None = None, day: date | None = None) -> Board:
    mode, now = mode or mode_played_last(own_games(request)), time.now()
    if mode.dated:
        day = day or daily.day_of(now)
        daily.check_exists(day, now)
    waiting = waiting_game(own_games(request), mode, day, now)
    if waiting is None:
        return empty_board(request, mode, day)
    return board_from(request, Snapshot(waiting, log_of(waiting), now))
