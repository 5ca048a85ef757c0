"""Any decision of a review, to try again."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from games.addresses import Addresses
from games.views.access import own_game
from games.visitors import token_of


@require_safe
def page(request: HttpRequest, uuid: UUID, seat: int, decision: int) -> HttpResponse:
    game = own_game(request, uuid)
    return redirect(Addresses(game.get_absolute_url(), token_of(request)).review)
