from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core import counting, disclosure
from games.core.addresses import Addresses
from games.core.games import targets_of
from games.core.log import DamagedLog, state_of
from games.models import Game
from games.presenters import places, side_by_side
from games.presenters.review import ReviewPage, seat_json, seat_page
from games.rules import State
from games.rules.modes import as_shown
from games.rules.translation import translated
from games.solver.review import review_seat
from games.web.access import own_game
from games.web.errors import NotFound
from games.web.forms import keyword
from games.web.visitors import token_of


def _ended(game: Game) -> State:
    if reason := disclosure.why_no_review(game):
        raise NotFound(translated(reason))
    try:
        return state_of(game)
    except DamagedLog as damage:
        raise NotFound(str(damage)) from None


def seat_asked_for(request: HttpRequest, game: Game) -> int:
    """The seat whose review to show, from 0. `?seat=` counts from 1."""
    numbers = [str(seat + 1) for seat in range(game.mode_rules.seats)]
    asked = keyword(request.GET, "seat") or numbers[0]
    if asked not in numbers:
        raise NotFound(_("This game has no such seat."))
    return numbers.index(asked)


@require_safe
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return show(request, own_game(request, uuid))


def show(request: HttpRequest, game: Game) -> HttpResponse:
    """Renders the review of one of the visitor's games."""
    addresses = Addresses(game.get_absolute_url(), token_of(request))
    state, seat = _ended(game), seat_asked_for(request, game)
    day = game.date if counting.is_first_attempt(game) else None
    context = ReviewPage(
        game=game,
        seats=[
            seat_page(review_seat(state, seat), as_shown(game.names)[seat] if game.names else "")
        ],
        seat_index=seat,
        dice_were_known=counting.dice_were_known(game),
        token=addresses.token,
        addresses=addresses,
        play_again=addresses.again(game.mode_rules, game.uuid),
        beside=side_by_side.beside_best_play(state, day, addresses.day(day)) if day else None,
        gap=places.beside_best_play(game.score, targets_of(day)) if day else "",
    )
    return render(request, "review/page.html", context)


@require_safe
def as_json(request: HttpRequest, uuid: UUID) -> HttpResponse:
    state = _ended(own_game(request, uuid))
    seats = [seat_json(review_seat(state, seat)) for seat in range(state.mode.seats)]
    return JsonResponse({"seats": seats})
