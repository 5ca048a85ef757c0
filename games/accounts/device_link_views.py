"""Continue on another device: making a link in one browser, and using it in another."""

from allauth.decorators import rate_limit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.accounts import device_links
from games.accounts.guest_games import tell_of
from games.accounts.pages import arrival_page, played_in_both, qr_code
from games.accounts.queries import live_link, may_link
from games.accounts.views import sign_in
from games.core.addresses import Addresses, absolute
from games.core.games import played_last
from games.lib import time
from games.models import Game
from games.rules import Status
from games.web import limits, sessions, visitors
from games.web.access import get_or_post, own_games, without_token
from games.web.errors import onward, problem, too_many_requests
from games.web.last_board import last_board


@get_or_post
@rate_limit(action="make_link")
@without_token
def make(request: HttpRequest) -> HttpResponse:
    if (account := visitors.account_of(request)) and not may_link(account):
        return problem(request, 403, str(device_links.NoLinksForAccount()))
    code = request.POST.get("code", "")  # the one on show, after a change of language or theme
    if request.method != "POST" or (code and not live_link(code)):
        return render(request, "account/link.html")
    if not code:
        ends_at = sessions.end_of(request.session)
        code = device_links.make_link(visitors.welcome(request), _game_in_play(request), ends_at)
    path = reverse("continue", args=[code])
    then = {"next": onward(request)} if "next" in request.GET else {}  # such as a challenge
    address = absolute(request, Addresses().link(path, **then))
    redraw = {"form": "shown", "url": request.get_full_path()}
    context = {"address": address, "qr": qr_code(address), "code": code, "redraw": redraw}
    return render(request, "account/link.html", context)


def _game_in_play(request: HttpRequest) -> str:
    """The address of the open game that the visitor last looked at or played, if there is one."""
    for game in (last_board(request), played_last(own_games(request))):
        if isinstance(game, Game) and game.status(time.now()) is Status.PLAYING:
            return game.get_absolute_url()
    return ""


@get_or_post
@without_token
def follow(request: HttpRequest, code: str) -> HttpResponse:
    if not limits.may_try_a_link(visitors.client_address(request), time.now()):
        return too_many_requests(request)
    here, link = visitors.identify(request), live_link(code)
    if link is None:
        return _dead(request)
    context = arrival_page(link, here, visitors.account_of(request))
    # The form names the account that its page said it would sign out.
    is_agreed = not context["replaces"] or request.POST.get("replace") == str(here.user_id)
    if request.method != "POST" or not is_agreed:
        status = 409 if request.method == "POST" else 200
        return render(request, "account/continue.html", context, status=status)
    try:
        _arrive(request, device_links.use_link(code, visitors.welcome(request)))
    except device_links.DeadLink:
        return _dead(request)
    return HttpResponseRedirect(onward(request, link.leads_to))


def _arrive(request: HttpRequest, arrival: device_links.Arrival) -> None:
    if arrival.user:
        sign_in(request, arrival.user, ends_at=arrival.ends_at)
    elif not arrival.is_guest:
        tell_of(request, arrival.merged)
    else:
        messages.success(request, _("Your games are now in both browsers."))
        if arrival.merged.duplicates:
            messages.info(request, played_in_both(len(arrival.merged.duplicates)))


def _dead(request: HttpRequest) -> HttpResponse:
    limits.count_dead_link(visitors.client_address(request), time.now())
    context = {"why": device_links.DeadLink(), "for_device": True}
    return render(request, "web/dead_link.html", context, status=404)
