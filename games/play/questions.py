"""What the board asks before a commit, a hint or a new game, and the holds that outlast it."""

from contextlib import suppress
from dataclasses import replace

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from games import moves
from games.models import Game
from games.play.pages import Board
from games.play.responses import own_board, show
from games.rules import Kind, Refusal
from games.web.errors import is_htmx
from games.web.forms import is_set, keyword, parse_action, ticked


def is_from_board(request: HttpRequest) -> bool:
    """Whether the board's own form sent this, and so names every held die."""
    return is_set(request.POST, "board")


def keep_holds(request: HttpRequest, game: Game) -> None:
    if is_from_board(request):
        with suppress(Refusal, Game.DoesNotExist):  # whatever they came with will say why
            moves.act(game, parse_action(Kind.HOLD, request.POST))


def with_holds_as_sent(request: HttpRequest, board: Board) -> Board:
    """Returns the board with the dice that the request ticked shown as held.

    A refusal saves nothing, but should not lose the selection.
    """
    held, is_current = ticked(request.POST), request.POST.get("step") == str(board.state.step)
    if is_current and board.state.can_hold and (held or is_from_board(request)):
        return replace(board, state=board.state._replace(held=held))
    return board


def ask(request: HttpRequest, game: Game, *, pending: str = "", asking: str = "") -> HttpResponse:
    """Shows the board with a question, or with none."""
    keep_holds(request, game)
    board = own_board(request, game.uuid)
    if is_htmx(request) or not is_from_board(request):
        return show(request, board, pending=pending, asking=asking)
    # At an address of its own, so that Back never offers to send the form again.
    question = {"pending": pending} if pending else {"asking": asking} if asking else {}
    query = board.addresses.query(**question, **({"step": board.state.step} if question else {}))
    return HttpResponseRedirect(board.path + query)


def show_as_asked(request: HttpRequest, board: Board) -> HttpResponse:
    """The board, with the question in its address if the game has not moved on since."""
    if request.GET.get("step") != str(board.state.step):
        return show(request, board)
    question = in_address(request)
    return show(request, board, pending=question["pending"], asking=question["asking"])


def in_address(request: HttpRequest) -> dict[str, str]:
    return {name: keyword(request.GET, name) for name in ("pending", "asking")}
