"""Continue on another device: making a link in one browser, and using it in another."""

from allauth.decorators import rate_limit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.accounts import device_links
from games.accounts.pages import arrival_page, played_in_both, qr_code
from games.accounts.queries import live_link, may_link
from games.accounts.views import sign_in, tell_of
from games.core.addresses import Addresses, absolute
from games.lib import time
from games.web import limits, visitors
from games.web.access import get_or_post
from games.web.errors import onward, problem, too_many_requests


@get_or_post
@rate_limit(action="make_link")
def make(request: HttpRequest) -> HttpResponse:
    if visitors.token_of(request):
        return _needs_cookies(request)
    if (account := visitors.account_of(request)) and not may_link(account):
        return problem(request, 403, str(device_links.NoLinksForAccount()))
    if request.method != "POST":
        return render(request, "account/link.html")
    cookie = visitors.cookie_of(request) or visitors.new_secret()
    who = visitors.identify(request) if account else visitors.guest_with_cookie(cookie)
    path = reverse("continue", args=[device_links.make_link(who, cookie)])
    then = {"next": onward(request)} if "next" in request.GET else {}  # such as a challenge
    address = absolute(request, Addresses().link(path, **then))
    response = render(request, "account/link.html", {"address": address, "qr": qr_code(address)})
    if not account:
        visitors.set_guest_cookie(response, cookie)
    return response


@get_or_post
def follow(request: HttpRequest, code: str) -> HttpResponse:
    if visitors.token_of(request):
        return _needs_cookies(request)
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
        return _arrive(request, device_links.use_link(code, here))
    except device_links.DeadLink:
        return _dead(request)


def _arrive(request: HttpRequest, arrival: device_links.Arrival) -> HttpResponse:
    response = HttpResponseRedirect(onward(request))
    if arrival.user:
        sign_in(request, arrival.user)
    elif not arrival.cookie:
        tell_of(request, arrival.merged)
    else:
        visitors.set_guest_cookie(response, arrival.cookie)
        messages.success(request, _("Both browsers are now the same player."))
        if arrival.merged.duplicates:
            messages.info(request, played_in_both(len(arrival.merged.duplicates)))
    return response


def _dead(request: HttpRequest) -> HttpResponse:
    limits.count_dead_link(visitors.client_address(request), time.now())
    return problem(request, 404, str(device_links.DeadLink()))


def _needs_cookies(request: HttpRequest) -> HttpResponse:
    return problem(request, 403, _("This needs cookies. Allow them for this site, then reload."))
