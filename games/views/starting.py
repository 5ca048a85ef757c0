"""Starting a game, perhaps in the place of another."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from games import moves
from games.core.log import log_of, salvaged
from games.forms import play as parse
from games.forms.seating import as_typed, parse_seating
from games.lib import time
from games.presenters.board import Board
from games.rules import Mode, Refusal
from games.views import last_board, questions
from games.views.boards import not_posted, own_board, show
from games.views.opening import board_left, ready_board
from games.web import visitors
from games.web.errors import is_htmx, problem
from games.web.forms import is_set, parse_mode
from games.web.limits import TooManyGames


@visitors.csrf_unless_cookieless
def start(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return not_posted(request, board_left(request))
    mode = old = None
    try:
        mode = parse_mode(request.POST)
        if uuid := parse.parse_replace(request.POST):
            old = own_board(request, uuid)
        return _start(request, mode, old)
    except TooManyGames as error:
        return problem(request, 429, str(error))
    except Refusal as refusal:
        if old and old.names and "name" in request.POST:
            typed = as_typed(old.state.mode, request.POST)
            old = replace(old, typed_names=typed.names, typed_card=typed.mode.card)
            return show(request, old, str(refusal), 422, asking="new-game")
        board = ready_board(request, mode) if mode else board_left(request)
        return show(request, board, str(refusal), 422)


def _start(request: HttpRequest, mode: Mode, old: Board | None) -> HttpResponse:
    day, replacing = parse.parse_day(mode, request.POST), old.game if old else None
    mode, names = parse_seating(mode, request.POST, replacing)
    if old and replacing:
        moves.check_replaceable(replacing, mode, day)
        wants_names = mode.has_rivals and "name" not in request.POST and not old.has_ended
        if (old.has_progress or wants_names) and not is_set(request.POST, "confirm"):
            return questions.ask(request, replacing, asking="new-game")
        if replacing.for_challenge:  # giving one up leads to its result, and starts nothing
            moves.abandon_if_open(replacing)
            return _lead_to(request, own_board(request, replacing.uuid))

    who, token, cookie = visitors.identify(request), "", ""
    if visitors.is_cookieless(request) or visitors.token_of(request):
        # A game that only takes new names keeps its token.
        token = (old and not old.state.step and old.token) or visitors.new_secret()
        who = visitors.guest_with_token(token)
    elif not who.user_id:
        cookie = visitors.cookie_of(request) or visitors.new_secret()
        who = visitors.guest_with_cookie(cookie)
    game = moves.start(
        who,
        mode,
        day=day,
        names=names,
        roll=is_set(request.POST, "roll"),
        replacing=replacing,
        client=visitors.client_address(request),
    )

    now = time.now()
    state, damage = salvaged(game, log_of(game) if game.log_length else [])
    board = Board.of(game, state, now, who, token, str(damage or ""))
    response = _lead_to(request, board)
    if token:
        response["HX-Redirect"] = board.url  # a whole page, whose every link carries the token
        return response
    if cookie:
        visitors.set_guest_cookie(response, cookie)
    return last_board.remember(request, response, game)


def _lead_to(request: HttpRequest, board: Board) -> HttpResponse:
    return show(request, board) if is_htmx(request) else HttpResponseRedirect(board.url)
