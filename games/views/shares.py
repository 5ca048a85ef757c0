"""A finished game's read-only link."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.core.addresses import Addresses
from games.history import services as history_services
from games.history.services import withdraw
from games.rules import Refusal
from games.views.boards import own_board, show
from games.web import visitors
from games.web.access import own_game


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
    withdraw(game)
    if not token:
        messages.success(request, _("This game is private: its link no longer works."))
    return HttpResponseRedirect(Addresses(game.get_absolute_url(), token).game)
