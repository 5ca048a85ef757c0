"""Looking at a game, starting one, moving in it, and sharing its result."""

from dataclasses import replace
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games import moves
from games.core.addresses import Addresses
from games.core.games import Snapshot, waiting_game
from games.core.log import log_of, salvaged
from games.history import services as history_services
from games.lib import time
from games.models import Game
from games.play import claims, forms, questions
from games.play.cookies import forget_just_ended, note_just_ended
from games.play.forms import Seating, as_typed, parse_seating, rearranged
from games.play.pages import Board
from games.play.responses import (
    board_from,
    board_left,
    board_of,
    board_to_open,
    not_posted,
    others_kept,
    own_board,
    ready_board,
    seated_board,
    show,
)
from games.rules import PARTY, Action, Kind, Mode, Refusal, StaleStep, State, Status, mode_named
from games.rules.errors import NewDay, Unconfirmed
from games.rules.moves import was_played
from games.web import visitors
from games.web.access import get_or_post, own_game, own_games, own_snapshot, username_of
from games.web.errors import is_htmx, problem, refusal_as_404
from games.web.forms import is_set, keyword, parse_action, parse_mode
from games.web.last_board import remember_board
from games.web.limits import TooManyGames


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    with refusal_as_404():
        if keyword(request.GET, "mode") or is_set(request.GET, "daily"):
            mode = parse_mode(request.GET)
            board = board_to_open(request, mode, forms.parse_day(mode, request.GET))
        else:
            board = board_left(request)
    response = show(request, board)
    visitors.welcome(request)  # before the first move, or a double click could make two guests
    return remember_board(
        request, response, (not board.has_ended and board.game) or board.state.mode
    )


@get_or_post
@visitors.csrf_unless_cookieless
def game(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Shows a game. A POST answers no to the board's question, unless its address names one."""
    if request.method == "POST":
        return questions.ask(request, own_game(request, uuid), **questions.in_address(request))
    snapshot = own_snapshot(request, uuid)
    board = board_from(request, snapshot)
    response = questions.show_as_asked(request, board)
    if board.has_ended:
        return forget_just_ended(request, response, board)
    return remember_board(request, response, snapshot.game)


@visitors.csrf_unless_cookieless
def ask_before_hint(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Says what a hint would cost, and logs nothing."""
    return questions.ask(request, own_game(request, uuid), asking="hint")


@visitors.csrf_unless_cookieless
def move(request: HttpRequest, uuid: UUID, kind: Kind) -> HttpResponse:
    """Plays one action, and answers with the new board or with the refusal on the old one."""
    snapshot = own_snapshot(request, uuid)
    game = snapshot.game
    if request.method != "POST":
        return not_posted(request, board_from(request, snapshot))
    try:
        action = parse_action(kind, request.POST)
        state = _play(request, snapshot, action)
    except Unconfirmed:
        return questions.ask(request, game, pending=action.category)
    except StaleStep:
        board = own_board(request, uuid)
        return show(request, board, _why_stale(board.state, action), 409)
    except Refusal as refusal:
        board = questions.with_holds_as_sent(request, own_board(request, uuid))
        return show(request, board, str(refusal), 422)

    if kind is Kind.HOLD:
        response = HttpResponse(status=204)
    elif is_htmx(request):
        response = show(request, board_of(request, game, state), after_move=True)
    else:
        board = board_of(request, game, state)
        response = note_just_ended(HttpResponseRedirect(board.url), board)
    # A page sends these by itself as the player leaves it, perhaps for another board.
    is_parting = kind is Kind.PAUSE or (kind is Kind.HOLD and is_htmx(request))
    return response if is_parting else remember_board(request, response, game)


def _why_stale(state: State, action: Action) -> str:
    """What to say of a move that names another step. The last one, sent again, needs no word."""
    if not was_played(state, action):
        return str(StaleStep())
    steps = 2 if action.kind is Kind.BANK else 1  # Bank may also roll
    is_last = state.step <= (action.step or 0) + steps
    return "" if is_last else _("That move already went through. Here’s your game now.")


def _play(request: HttpRequest, snapshot: Snapshot, action: Action) -> State:
    game, log, _ = snapshot
    if action.kind in (Kind.HINT, Kind.PAUSE):
        questions.keep_holds(request, game)
        return moves.act(game, action)
    if action.kind is Kind.BANK and is_set(request.POST, "roll"):
        return moves.bank_and_roll(game, action, log=log)
    state = moves.act(game, action, log=log)
    if game.names and state.logged_status is Status.FINISHED:
        claims.hand_out(game)
    return state


@visitors.csrf_unless_cookieless
def start(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return not_posted(request, board_left(request))
    mode = old = None
    try:
        mode = parse_mode(request.POST)
        if uuid := forms.parse_replace(request.POST):
            old = own_board(request, uuid)
        return _start(request, mode, old)
    except TooManyGames as error:
        return problem(request, 429, str(error))
    except Refusal as refusal:
        if old and old.names and "name" in request.POST:
            old = _with_seating(old, as_typed(old.state.mode, request.POST))
            return show(request, old, str(refusal), 422, asking="new-game")
        board = ready_board(request, mode) if mode else board_left(request)
        return show(request, board, str(refusal), 422)


def _start(request: HttpRequest, mode: Mode, old: Board | None) -> HttpResponse:
    day, replacing = forms.parse_day(mode, request.POST), old.game if old else None
    if mode.dated and keyword(request.POST, "today") not in ("", time.today().isoformat()):
        raise NewDay
    mode, names, own_seat = seating = parse_seating(mode, request.POST, replacing)
    if not old and (other := _game_in_the_way(request, seating)):
        return show(request, _with_seating(board_of(request, other), seating), asking="new-game")
    if old and replacing:
        moves.check_replaceable(replacing, mode, day)
        wants_names = mode.has_rivals and "name" not in request.POST and not old.has_ended
        if (old.has_progress or wants_names) and not is_set(request.POST, "confirm"):
            return questions.ask(request, replacing, asking="new-game")
        if replacing.for_challenge:  # giving one up leads to its result, and starts nothing
            moves.abandon_if_open(replacing)
            return _lead_to(request, own_board(request, replacing.uuid))

    token = ""
    if visitors.is_cookieless(request) or visitors.token_of(request):
        # A game that only takes new names keeps its token.
        token = (old and not old.state.step and old.token) or visitors.new_secret()
        who = visitors.guest_with_token(token)
    else:
        who = visitors.welcome(request)
    game = moves.start(
        who,
        mode,
        day=day,
        names=names,
        own_seat=own_seat,
        kept=others_kept(request) if mode.has_rivals else (),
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
    return remember_board(request, response, game)


def _game_in_the_way(request: HttpRequest, seating: Seating) -> Game | None:
    """The waiting game that a board's new table would land in, unless this same form began it."""
    mode = seating.mode
    if not (mode.has_rivals and questions.is_from_board(request)):
        return None
    mode.check_names(seating.names)
    game = waiting_game(own_games(request), mode, None, time.now())
    if game is None:
        return None
    is_same_table = (game.mode_rules, game.names) == (mode, mode.seat_names(seating.names))
    return None if is_same_table and game.log_length <= 1 else game


def _with_seating(board: Board, seating: Seating) -> Board:
    mode, names, own_seat = seating
    return replace(board, typed_names=names, typed_card=mode.card, seat_choice=own_seat)


def _lead_to(request: HttpRequest, board: Board) -> HttpResponse:
    return show(request, board) if is_htmx(request) else HttpResponseRedirect(board.url)


@require_POST
@visitors.csrf_unless_cookieless
def rearrange(request: HttpRequest) -> HttpResponse:
    data, old, refusal = request.POST, None, ""
    try:
        if uuid := forms.parse_replace(data):
            old = questions.with_holds_as_sent(request, own_board(request, uuid))
        kept = [user.username for user in others_kept(request)]
        seating = rearranged(data, username_of(request), kept)
    except Refusal as error:
        seating, refusal = as_typed(mode_named(PARTY), data), str(error)
    board = old if old and old.names else seated_board(request, seating)
    change = next((name for name in ("add", "remove", "mark", "pick") if name in data), "card")
    board = replace(_with_seating(board, seating), rearranged=change)
    return show(request, board, refusal, 422 if refusal else 200, asking="new-game")


@visitors.csrf_unless_cookieless
@require_POST
def share(request: HttpRequest, uuid: UUID) -> HttpResponse:
    try:
        made = history_services.share(own_game(request, uuid))
    except Refusal as refusal:
        return show(request, own_board(request, uuid), str(refusal), 422)
    if visitors.token_of(request):  # which must not reach an address that is about to be sent on
        return HttpResponseRedirect(own_board(request, uuid).url + "#sharing")
    return HttpResponseRedirect(made.get_absolute_url())


@visitors.csrf_unless_cookieless
@require_POST
def unshare(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game, token = own_game(request, uuid), visitors.token_of(request)
    history_services.withdraw(game)
    if not token:
        messages.success(request, _("This game is private again. Its link no longer works."))
    return HttpResponseRedirect(Addresses(game.get_absolute_url(), token).game)
