"""Keeps the people who use one browser apart, however one of them takes over from another."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.csrf import rotate_token
from django.utils.deprecation import MiddlewareMixin

from games.models import Identity
from games.web.errors import WAYS_IN, as_whole_page, is_htmx, problem
from games.web.last_board import LAST_BOARD_COOKIE
from games.web.middleware import NOT_SIGNED_IN
from games.web.visitors import cookie_of, credentials, set_cookie, token_of

SEEN_COOKIE = f"yacht_seen_{settings.COOKIE_MARK}"  # for the menu's dot on Friends
USED_COOKIE = "yacht_used"  # someone has signed in here, whom the provider may still remember
_PERSONAL_COOKIES = (LAST_BOARD_COOKIE, SEEN_COOKIE)
_PUT_AWAY_FOR = timedelta(days=30)
_CAME_AS, _HAS_LAPSED = "yacht.came_as", "yacht.has_lapsed"  # notes in a request's META
_FOR_ANYONE = (*WAYS_IN, "account_logout", "account_reset_password", "account_switch")


class HandOver(MiddlewareMixin):
    """Middleware that notices a change of player: a sign-in, a sign-out, a switch or a lapse.

    It replaces the CSRF token, so that no page left open can act for the next player. It also
    puts the last player's own cookies away, and brings out the next one's.
    """

    def process_request(self, request: HttpRequest) -> None:
        try:
            if token_of(request):  # which goes by no cookie
                return
        except TooManyFieldsSent:  # no view will get any further
            return
        request.META[_CAME_AS] = credentials(request), cookie_of(request)
        if _sign_in_has_lapsed(request):
            request.META[_HAS_LAPSED] = True
            request.session.flush()
            rotate_token(request)
            for name in _PERSONAL_COOKIES:
                request.COOKIES.pop(name, None)
            if request.method == "GET":  # or `csrf_protect` would bring the old token back
                request.COOKIES.pop(settings.CSRF_COOKIE_NAME, None)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        """Refuses a form from an account that has since been signed out."""
        route = request.resolver_match.view_name if request.resolver_match else ""
        if _HAS_LAPSED not in request.META or request.method != "POST" or route in _FOR_ANYONE:
            return None
        if not is_htmx(request):
            return redirect_to_login(request.get_full_path())
        messages.warning(request, NOT_SIGNED_IN)
        return as_whole_page(problem(request, 403, str(NOT_SIGNED_IN)))

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if _CAME_AS not in request.META:
            return response
        (last, guest_cookie), now = request.META[_CAME_AS], credentials(request)
        if settings.SINGLE_SIGN_ON and (_HAS_LAPSED in request.META or last.user_id != now.user_id):
            set_cookie(response, USED_COOKIE, "1")
        if _HAS_LAPSED in request.META:
            _bring_out(now, response)
        if last.user_id != now.user_id:
            rotate_token(request)
            has_joined = now.user_id and guest_cookie != cookie_of(request)  # so is one person
            if not has_joined:
                _put_away(last, request)
                _bring_out(now, response)
        return response


def has_been_used(request: HttpRequest) -> bool:
    """Whether anyone is, or has been, signed in on this browser."""
    is_noted = USED_COOKIE in request.COOKIES or _HAS_LAPSED in request.META
    return is_noted or request.user.is_authenticated


def _sign_in_has_lapsed(request: HttpRequest) -> bool:
    if not request.COOKIES.get(settings.SESSION_COOKIE_NAME) or request.user.is_authenticated:
        return False
    return SESSION_KEY in request.session or request.session.is_empty()


def _put_away(who: Identity, request: HttpRequest) -> None:
    """Stores the player's cookies in the cache, since a family's would overfill a header."""
    own = {name: request.COOKIES[name] for name in _PERSONAL_COOKIES if name in request.COOKIES}
    if own and any(who):
        cache.set(_shelf_of(who), own, _PUT_AWAY_FOR.total_seconds())


def _bring_out(who: Identity, response: HttpResponseBase) -> None:
    own = cache.get(_shelf_of(who), {})
    for name in _PERSONAL_COOKIES:
        if name in own:
            set_cookie(response, name, own[name])
        else:
            response.delete_cookie(name, samesite="Lax")


def _shelf_of(who: Identity) -> str:
    return f"cookies:{who.user_id or who.guest_key}"
