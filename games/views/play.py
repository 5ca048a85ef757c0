"""Looking at a game, and moving in it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe

from games import moves
from games.core.games import Snapshot
from games.forms import play as parse
from games.rules import Action, Kind, Refusal, StaleStep, State
from games.rules.errors import Unconfirmed
from games.views import last_board, moment, questions
from games.views.boards import board_from, board_of, not_posted, own_board, show
from games.views.opening import board_left, board_to_open
from games.web import visitors
from games.web.access import get_or_post, own_game, own_snapshot
from games.web.errors import NotFound, is_htmx
from games.web.forms import is_set, keyword, parse_action, parse_mode


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    try:
        if keyword(request.GET, "mode") or is_set(request.GET, "daily"):
            mode = parse_mode(request.GET)
            board = board_to_open(request, mode, parse.parse_day(mode, request.GET))
        else:
            board = board_left(request)
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    response = show(request, board)
    if not (request.user.is_authenticated or visitors.cookie_of(request) or board.token):
        # Given out before the first move, so that a double click cannot make two guests.
        visitors.set_guest_cookie(response, visitors.new_secret())
    return last_board.remember(
        request, response, (not board.has_ended and board.game) or board.state.mode
    )


@get_or_post
@visitors.csrf_unless_cookieless
def game(request: HttpRequest, uuid: UUID) -> HttpResponse:
    """Shows a game. A POST answers no to the board's question."""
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
        return moves.act(game, action)
    if action.kind is Kind.BANK and is_set(request.POST, "roll"):
        return moves.bank_and_roll(game, action, log=log)
    return moves.act(game, action, log=log)
