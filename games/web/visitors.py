"""Who a request is from: an account, a guest with a cookie, or a guest with one game's token."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import wraps
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network
from typing import Any, cast

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django_htmx.http import HttpResponseClientRedirect

from games.core.addresses import TOKEN
from games.models import Identity, Player, User
from games.web import sessions
from games.web.sessions import SessionStore

GUEST_COOKIE = f"yacht_guest_{settings.COOKIE_MARK}"
_GUEST, _KEY_ENDED = "yacht.guest", "yacht.key_ended"  # notes in a request's META

View = Callable[..., HttpResponse]
Handler = Callable[[HttpRequest], HttpResponseBase]


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def _guest(kind: str, secret: str) -> Identity:
    """The guest with this secret.

    It is hashed with its kind, so that a cookie cannot pass for a token or the reverse.
    """
    digest = sha256(f"{kind}:{secret}".encode(errors="replace")).hexdigest()
    return Identity(guest_key=digest if secret else "")


def guest_with_cookie(secret: str) -> Identity:
    return _guest("cookie", secret)


def guest_with_token(token: str) -> Identity:
    return _guest("token", token)


def cookie_of(request: HttpRequest) -> str:
    return request.COOKIES.get(GUEST_COOKIE, "")


def token_of(request: HttpRequest) -> str:
    return request.GET.get(TOKEN, "")


def link_tokens(request: HttpRequest) -> dict[str, str]:
    """Context processor that gives the `link` and `menu_link` tags the request's token.

    A browser with games of its own can be sent a token's address. Its menu gets no token, and so
    leads back to its own games.
    """
    token = ""
    with suppress(TooManyFieldsSent):  # the page that says so has links too
        token = token_of(request)
    has_own = cookie_of(request) or settings.SESSION_COOKIE_NAME in request.COOKIES
    return {"link_token": token, "menu_token": "" if has_own else token}


def credentials(request: HttpRequest) -> Identity:
    """Returns what the request goes by: a token's key, an account, or its browser's own key.

    With a token, cookies count for nothing. That is what lets it go without a CSRF check.
    """
    if token := token_of(request):
        return guest_with_token(token)
    if request.user.is_authenticated:
        return Identity(user_id=request.user.pk)
    return guest_with_cookie(cookie_of(request))


def identify(request: HttpRequest) -> Identity:
    """Returns who the request is from: a token's guest, an account, or its browser's guest."""
    if token_of(request) or request.user.is_authenticated:
        return credentials(request)
    # Lazy, so that a move in mid-game is spared the query.
    return cast(Identity, SimpleLazyObject(lambda: guest_here(request)))


def guest_here(request: HttpRequest) -> Identity:
    """Returns the guest of this browser, even while an account is signed in."""
    if guest := _stored_guest(request):
        return Identity(guest_key=guest.guest_key or "")
    return guest_with_cookie(cookie_of(request))


def _stored_guest(request: HttpRequest) -> Player | None:
    """Looks up the browser's key, once a request. One that has ended is replaced, with a word."""
    if _GUEST not in request.META and (key := guest_with_cookie(cookie_of(request)).guest_key):
        request.META[_GUEST] = player = sessions.player_with_key(key)
        if player and player.user:
            become_new_guest(request)
            if request.user != player.user:
                request.META[_KEY_ENDED] = True
                sentence = _("The guest games in this browser moved to %(name)s’s account.")
                messages.info(request, sentence % {"name": player.user.username})
    return cast(Player | None, request.META.get(_GUEST))


def become_new_guest(request: HttpRequest) -> None:
    """Gives the browser a new key, which `remember_guests` sends with the reply."""
    request.COOKIES[GUEST_COOKIE], request.META[_GUEST] = new_secret(), None


def welcome(request: HttpRequest) -> Identity:
    """Returns who the request is from, first giving a key to a visitor who has nothing to go by."""
    if not any(credentials(request)):
        become_new_guest(request)
    return Identity(*identify(request))


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def client_address(request: HttpRequest) -> str:
    """The address that limits count this request under. An IPv6 client counts by its /64.

    allauth reads it, so that every limit trusts the same proxies.
    """
    address = str(get_adapter(request).get_client_ip(request))
    try:
        ipv6 = IPv6Address(address)
    except ValueError:
        return address
    return str(ipv6.ipv4_mapped or IPv6Network((ipv6, 64), strict=False).network_address)


def is_cookieless(request: HttpRequest) -> bool:
    """Whether this is a post from our own page that no cookie authorises."""
    ours = (GUEST_COOKIE, settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    if not token_of(request) and any(name in request.COOKIES for name in ours):
        return False
    origins = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    return request.headers.get("Origin") in origins


def csrf_unless_cookieless(view: View) -> View:
    protected = csrf_protect(view)

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        return (view if is_cookieless(request) else protected)(request, **kwargs)

    return guarded


def set_cookie(
    response: HttpResponseBase, name: str, value: str, age: timedelta = sessions.GUEST_LIFETIME
) -> None:
    """Sets a cookie that scripts cannot read, for a year by default."""
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, age, secure=secure, httponly=True, samesite="Lax")


def remember_guests(get_response: Handler) -> Handler:
    """Middleware that sends a guest's new key, and starts their year again with each page.

    Where a key has ended, a missing page may be in the account, so it leads to the sign-in.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        sent, response = cookie_of(request), get_response(request)
        is_page = request.method == "GET" and "text/html" in response.get("Content-Type", "")
        is_visit = is_page and response.status_code == 200 and "HX-Request" not in request.headers
        is_missing = response.status_code == 404
        if not cookie_of(request) or not (is_visit or is_missing or cookie_of(request) != sent):
            return response
        if token_of(request):
            return response
        if guest := _stored_guest(request):
            sessions.note_visit(guest)
        if is_missing and _KEY_ENDED in request.META and not request.user.is_authenticated:
            response = _to_sign_in(request)
        set_cookie(response, GUEST_COOKIE, cookie_of(request))
        return response

    return middleware


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    cast(Any, messages.get_messages(request)).used = False  # the 404 that showed them is dropped
    response = redirect_to_login(request.get_full_path() if request.method == "GET" else "")
    is_script = "HX-Request" in request.headers
    return HttpResponseClientRedirect(response.url) if is_script else response


def renew_sign_ins(get_response: Handler) -> Handler:
    """Middleware that starts a sign-in's year again when its player looks at a page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response, session = get_response(request), cast(SessionStore, request.session)
        is_visit = request.method == "GET" and response.status_code == 200 and session.accessed
        # Django renews a session that has changed, and would wait for the database to do it.
        if is_visit and not session.modified and sessions.renew_sign_in(session):
            key = str(session.session_key)
            set_cookie(response, settings.SESSION_COOKIE_NAME, key)
        return response

    return middleware
