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
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from games.core.addresses import TOKEN
from games.models import Identity, User
from games.web import sessions
from games.web.sessions import SessionStore

GUEST_COOKIE = "yacht_guest"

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


def identify(request: HttpRequest) -> Identity:
    """Returns who the request is from: a token's guest, an account, or a cookie's guest.

    With a token, cookies count for nothing. That is what lets it go without a CSRF check.
    """
    if token := token_of(request):
        return guest_with_token(token)
    if request.user.is_authenticated:
        return Identity(user_id=request.user.pk)
    return guest_with_cookie(cookie_of(request))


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


def set_guest_cookie(response: HttpResponseBase, secret: str) -> None:
    set_cookie(response, GUEST_COOKIE, secret)


def remember_guests(get_response: Handler) -> Handler:
    """Middleware that starts a guest's year again whenever they look at a page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        secret = cookie_of(request)
        is_visit = request.method == "GET" and response.status_code == 200 and not token_of(request)
        if secret and is_visit and sessions.note_visit(guest_with_cookie(secret).guest_key):
            set_guest_cookie(response, secret)
        return response

    return middleware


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
