"""A finished game's read-only link."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games.core.addresses import Addresses, absolute
from games.lib import time
from games.presenters.shared import shared_page
from games.queries.shares import share_named
from games.review.views import seat_asked_for
from games.rules import Refusal
from games.services import shares
from games.views.boards import own_board, show
from games.web import visitors
from games.web.access import own_game
from games.web.errors import NotFound


@visitors.csrf_unless_cookieless
@require_POST
def share(request: HttpRequest, uuid: UUID) -> HttpResponse:
    try:
        made = shares.share(own_game(request, uuid))
    except Refusal as refusal:
        return show(request, own_board(request, uuid), str(refusal), 422)
    if visitors.token_of(request):  # which must not reach an address that is about to be sent on
        return HttpResponseRedirect(own_board(request, uuid).url + "#sharing")
    return HttpResponseRedirect(made.get_absolute_url())


@visitors.csrf_unless_cookieless
@require_POST
def unshare(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game, token = own_game(request, uuid), visitors.token_of(request)
    shares.withdraw(game)
    if not token:
        messages.success(request, _("This game is private: its link no longer works."))
    return HttpResponseRedirect(Addresses(game.get_absolute_url(), token).game)


@require_safe
def page(request: HttpRequest, token: str) -> HttpResponse:
    now, found = time.now(), share_named(token)
    if found is None:
        raise NotFound(_("There is no scorecard at this link. Its owner may have withdrawn it."))
    who, seat = visitors.identify(request), seat_asked_for(request, found.game)
    context = shared_page(found, who, now, partial(absolute, request), seat)
    return render(request, "shared/page.html", context)
