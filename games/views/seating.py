"""Adding a seat, removing one or changing the card, before a game starts. Nothing is stored."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from games.forms import play as parse
from games.forms.seating import as_typed, rearranged
from games.rules import PARTY, Refusal, mode_named
from games.views import questions
from games.views.boards import own_board, seated_board, show
from games.web import visitors


@require_POST
@visitors.csrf_unless_cookieless
def rearrange(request: HttpRequest) -> HttpResponse:
    data, old, refusal = request.POST, None, ""
    try:
        if uuid := parse.parse_replace(data):
            old = questions.with_holds_as_sent(request, own_board(request, uuid))
        seating = rearranged(data)
    except Refusal as error:
        seating, refusal = as_typed(mode_named(PARTY), data), str(error)
    board = old if old and old.names else seated_board(request, seating)
    change = next((name for name in ("add", "remove") if name in data), "card")
    board = replace(
        board, typed_names=seating.names, typed_card=seating.mode.card, rearranged=change
    )
    return show(request, board, refusal, 422 if refusal else 200, asking="new-game")
