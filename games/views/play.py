"""Starting a game, looking at it, and moving in it."""

from datetime import date
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_http_methods, require_safe

from games import time, visitors
from games.forms import play as parse
from games.forms.seating import as_typed, parse_seating
from games.models import Game
from games.presenters.board import Board
from games.queries.games import Snapshot, game_to_resume
from games.queries.log import log_of, salvaged
from games.queries.own_days import days_result
from games.rules import Action, Kind, Mode, Refusal, StaleStep, State, Status, daily, mode_named
from games.rules.errors import Unconfirmed
from games.services import play
from games.services.limits import TooManyGames
from games.views import last_board, moment, questions
from games.views.access import NO_SUCH_GAME, own_game, own_games, own_snapshot
from games.views.boards import board_from, board_of, empty_board, own_board, show
from games.views.errors import NotFound, is_htmx, problem


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    try:
        if parse.keyword(request.GET, "mode") or parse.is_set(request.GET, "daily"):
            mode = parse.parse_mode(request.GET)
            board = _board_to_open(request, mode, parse.parse_day(mode, request.GET))
        else:
            board = _board_left(request)
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    response = show(request, board)
    if not (request.user.is_authenticated or visitors.cookie_of(request) or board.token):
        # Given out before the first move, so that a double click cannot make two guests.
        visitors.set_guest_cookie(response, visitors.new_secret())
    return last_board.remember(
        request, response, (not board.has_ended and board.game) or board.state.mode
    )


@require_http_methods(["GET", "HEAD", "POST"])
@visitors.csrf_unless_cookieless
def game(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """A post is the answer no to a question."""
    if request.method == "POST":
        return questions.ask(request, own_game(request, uuid))
    snapshot = own_snapshot(request, uuid)
    board = board_from(request, snapshot)
    response = questions.show_as_asked(request, board)
    if board.has_ended:
        return moment.use_up(request, response, board)
    return last_board.remember(request, response, snapshot.game)


@visitors.csrf_unless_cookieless
def ask_before_hint(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Says what a hint would cost, and logs nothing."""
    return questions.ask(request, own_game(request, uuid), asking="hint")


@visitors.csrf_unless_cookieless
def move(request: HttpRequest, uuid: UUID, kind: Kind) -> HttpResponse:
    snapshot = own_snapshot(request, uuid)
    game = snapshot.game
    if request.method != "POST":
        return _not_posted(request, board_from(request, snapshot))
    try:
        action = parse.parse_action(kind, request.POST)
        state = _play(request, snapshot, action)
    except Game.DoesNotExist:
        raise NotFound(NO_SUCH_GAME) from None
    except Unconfirmed:
        return questions.ask(request, game, pending=action.category)
    except Refusal as refusal:
        board = questions.with_holds_as_sent(request, own_board(request, uuid))
        return show(request, board, str(refusal), 409 if isinstance(refusal, StaleStep) else 422)

    if kind is Kind.HOLD:
        response = HttpResponse(status=204)
    elif is_htmx(request):
        response = show(request, board_of(request, game, state), after_move=True)
    else:
        board = board_of(request, game, state)
        response = moment.pass_on(HttpResponseRedirect(board.url), board)
    # A page sends these by itself as the player leaves it, perhaps for another board.
    is_parting = kind is Kind.PAUSE or (kind is Kind.HOLD and is_htmx(request))
    return response if is_parting else last_board.remember(request, response, game)


def _play(request: HttpRequest, snapshot: Snapshot, action: Action) -> State:
    game, log, _ = snapshot
    if action.kind in (Kind.HINT, Kind.PAUSE):
        questions.keep_holds(request, game)
        return play.act(game, action)
    if action.kind is Kind.BANK and parse.is_set(request.POST, "roll"):
        return play.bank_and_roll(game, action, log=log)
    return play.act(game, action, log=log)


@visitors.csrf_unless_cookieless
def start(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _not_posted(request, _board_left(request))
    mode = old = None
    try:
        mode = parse.parse_mode(request.POST)
        if uuid := parse.parse_replace(request.POST):
            old = own_board(request, uuid)
        return _start(request, mode, old)
    except Game.DoesNotExist:
        raise NotFound(NO_SUCH_GAME) from None
    except TooManyGames as error:
        return problem(request, 429, str(error))
    except Refusal as refusal:
        if old and old.names and "name" in request.POST:
            typed = as_typed(old.state.mode, request.POST)
            old.typed_names, old.typed_card = typed.names, typed.mode.card
            return show(request, old, str(refusal), 422, asking="new-game")
        board = _ready_board(request, mode) if mode else _board_left(request)
        return show(request, board, str(refusal), 422)


def _start(request: HttpRequest, mode: Mode, old: Board | None) -> HttpResponse:
    day, replacing = parse.parse_day(mode, request.POST), old.game if old else None
    mode, names = parse_seating(mode, request.POST, replacing)
    if old and replacing:
        play.check_replaceable(replacing, mode, day)
        wants_names = mode.has_rivals and "name" not in request.POST and not old.has_ended
        if (old.has_progress or wants_names) and not parse.is_set(request.POST, "confirm"):
            return questions.ask(request, replacing, asking="new-game")
        if replacing.for_challenge:  # giving one up leads to its result, and starts nothing
            play.abandon_if_open(replacing)
            return (
                show(request, own_board(request, replacing.uuid))
                if is_htmx(request)
                else HttpResponseRedirect(old.url)
            )

    who, token, cookie = visitors.identify(request), "", ""
    if visitors.is_cookieless(request) or visitors.token_of(request):
        # A game that only takes new names keeps its token.
        token = (old and not old.state.step and old.token) or visitors.new_secret()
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
    state, damage = salvaged(game, log_of(game) if game.log_length else [])
    board = Board.of(game, state, now, who, token, str(damage or ""))
    response = show(request, board) if is_htmx(request) else HttpResponseRedirect(board.url)
    if token:
        response["HX-Redirect"] = board.url  # a whole page, whose every link carries the token
        return response
    if cookie:
        visitors.set_guest_cookie(response, cookie)
    return last_board.remember(request, response, game)


def _not_posted(request: HttpRequest, board: Board) -> HttpResponse:
    """Answers a GET of a form's address, as from the browser's bar, with the board."""
    response = show(request, board, status=405)
    response["Allow"] = "POST"
    return response


def _board_left(request: HttpRequest) -> Board:
    now, left = time.now(), last_board.recall(request)
    if isinstance(left, Mode):
        return _board_to_open(request, left)
    if left.status(now) is not Status.PLAYING:
        return _board_to_open(request, mode_named(left.mode))
    return board_from(request, Snapshot(left, log_of(left), now))


def _board_to_open(request: HttpRequest, mode: Mode, day: date | None = None) -> Board:
    """A Daily already played opens on its result, unless a replay is asked for or under way."""
    board = _ready_board(request, mode, day)
    if board.game or board.day is None or parse.is_set(request.GET, "replay"):
        return board
    played = days_result(own_games(request), board.day, board.now)
    return board_of(request, played) if played else board


def _ready_board(request: HttpRequest, mode: Mode, day: date | None = None) -> Board:
    now = time.now()
    if mode.dated:
        day = day or daily.day_of(now)
        daily.check_exists(day, now)
    waiting = game_to_resume(own_games(request), mode, day, now)
    if waiting is None:
        return empty_board(request, mode, day)
    return board_from(request, Snapshot(waiting, log_of(waiting), now))
