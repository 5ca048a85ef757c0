from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.models import Game
from games.presenters.review import seat_json, seat_page
from games.queries.log import DamagedLog, state_of
from games.solver.review import SeatReview, has_review, review_seat
from games.views.access import own_game
from games.views.errors import NotFound
from games.visitors import token_of


def _reviews(game: Game) -> list[SeatReview]:
    try:
        state = state_of(game)
    except DamagedLog as damage:
        raise NotFound(str(damage)) from None
    if state.mode.timed:
        raise NotFound("Rush has no review: there, time matters more than the odds.")
    if not has_review(state):
        raise NotFound("Only a finished game has a review.")
    return [review_seat(state, seat) for seat in range(state.mode.seats)]


@require_safe
def page(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game = own_game(request, uuid)
    seats = list(map(seat_page, _reviews(game), game.names or [""]))
    context = {"game": game, "seats": seats, "token": token_of(request)}
    return render(request, "review/page.html", context)


@require_safe
def as_json(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return JsonResponse({"seats": list(map(seat_json, _reviews(own_game(request, uuid))))})
