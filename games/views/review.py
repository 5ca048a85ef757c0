from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.addresses import Addresses
from games.models import Game
from games.policies import counting, disclosure
from games.presenters.review import ReviewPage, seat_json, seat_page
from games.queries.log import DamagedLog, state_of
from games.solver.review import SeatReview, review_seat
from games.views.access import own_game
from games.views.errors import NotFound
from games.visitors import token_of


def _reviews(game: Game) -> list[SeatReview]:
    if reason := disclosure.why_no_review(game):
        raise NotFound(reason.value)
    try:
        state = state_of(game)
    except DamagedLog as damage:
        raise NotFound(str(damage)) from None
    return [review_seat(state, seat) for seat in range(state.mode.seats)]


@require_safe
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game = own_game(request, uuid)
    addresses = Addresses(game.get_absolute_url(), token_of(request))
    context = ReviewPage(
        game=game,
        seats=list(map(seat_page, _reviews(game), game.names or [""])),
        dice_were_known=counting.dice_were_known(game),
        token=addresses.token,
        addresses=addresses,
        play_again=addresses.again(game.mode_rules, game.uuid),
    )
    return render(request, "review/page.html", context)


@require_safe
def as_json(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return JsonResponse({"seats": list(map(seat_json, _reviews(own_game(request, uuid))))})
