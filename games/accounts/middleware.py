"""What the account forms pass through: one answer for a form sent twice, and passwords off."""

from http.cookies import SimpleCookie
from time import sleep
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from games.accounts.queries import may_link
from games.web.errors import problem
from games.web.kept import KEPT_COOKIE
from games.web.sessions import SessionStore
from games.web.visitors import Handler, account_of

COVERED = ("/accounts/", "/admin/", "/continue/")
_WORK_ONCE = ("/accounts/password/reset/", "/continue/")
KEPT_SECONDS = 60
_WAIT_SECONDS = 15  # for a first request whose worker may have died
_POLL_SECONDS = 0.05


class _Sending(NamedTuple):
    """The last form that was sent with one CSRF token. Each page is given a token of its own.

    It is cached as a plain tuple, since a pickled class would name this module.
    """

    digest: str
    browsers: tuple[str, ...]  # the CSRF cookie before the reply, and after it
    location: str = ""  # once it has been answered
    cookies: SimpleCookie | None = None


def answer_duplicate_posts(get_response: Handler) -> Handler:
    """Middleware that answers a repeated form with the first one's redirect and cookies.

    Signing up, in or out, and changing a password, replace the cookies that a second request still
    carries, so only the first one's reply is right. A password reset and a link to another device
    likewise work once. Any other form is carried out again, since its old reply may be untrue now.

    It stands outside the middleware that sets cookies, so that it can keep them.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_covered = request.method == "POST" and request.path_info.startswith(COVERED)
        token = request.POST.get("csrfmiddlewaretoken") if is_covered else None
        browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        if not token or not browser:
            return get_response(request)

        key = f"sent:{_digest(token)}"
        fields = sorted(request.POST.lists())
        sending = _Sending(_digest(request.get_full_path(), fields), (browser,))
        if first := _first_or_claim(key, sending):
            again = HttpResponseRedirect(first.location)
            again.cookies.update(first.cookies or {})
            return again
        response = get_response(request)
        if _cannot_be_repeated(request, response):
            _keep(key, sending, response)
        else:
            cache.delete(key)
        return response

    return middleware


def _digest(*parts: object) -> str:
    """Hashes the parts with the secret key, since a form's fields may hold a password."""
    return salted_hmac("duplicate posts", ascii(parts), algorithm="sha256").hexdigest()


def _first_or_claim(key: str, sending: _Sending) -> _Sending | None:
    """Waits for the same form's earlier sending, and returns it once it is answered.

    If there is none, it records this sending as the first and returns None.
    """
    while not cache.add(key, tuple(sending), _WAIT_SECONDS):
        first = _Sending(*stored) if (stored := cache.get(key)) else None
        # Another browser must not be handed these cookies, or a hostile page could sign it in.
        is_another = first and (
            first.digest != sending.digest or sending.browsers[0] not in first.browsers
        )
        if is_another or (first and _has_signed_out_since(first)):
            cache.set(key, tuple(sending), _WAIT_SECONDS)
            break
        if first and first.location:
            return first
        sleep(_POLL_SECONDS)
    return None


def _has_signed_out_since(first: _Sending) -> bool:
    session = first.cookies.get(settings.SESSION_COOKIE_NAME) if first.cookies else None
    return bool(session and session.value and not SessionStore().exists(session.value))


def _cannot_be_repeated(request: HttpRequest, response: HttpResponseBase) -> bool:
    if response.status_code != HttpResponseRedirect.status_code:
        return False  # a refusal or a question, which changed nothing
    session = response.cookies.get(settings.SESSION_COOKIE_NAME)
    is_replaced = session and session.value != request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    return bool(is_replaced) or request.path_info.startswith(_WORK_ONCE)


def _keep(key: str, sending: _Sending, response: HttpResponseBase) -> None:
    renewed = response.cookies.get(settings.CSRF_COOKIE_NAME)
    browsers = (*sending.browsers, renewed.value) if renewed else sending.browsers
    answered = _Sending(sending.digest, browsers, response["Location"], response.cookies)
    cache.set(key, tuple(answered), KEPT_SECONDS)


_IN_A_ROUTES_NAME = ("password", "reauthenticat", "account_signup", "user_add")


class CloseWhenOff(MiddlewareMixin):
    """Middleware that refuses every page about a password, and every form that sends one."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if settings.PASSWORDS or not request.resolver_match:
            return None
        route = request.resolver_match.view_name
        if route == "account_signup" and request.method == "GET":  # invitations lead there
            return HttpResponseRedirect(f"{reverse('account_login')}?{request.GET.urlencode()}")
        sends_one = any("password" in field for field in request.POST)
        if sends_one or any(word in route for word in _IN_A_ROUTES_NAME):
            sentence = _("This site doesn’t use passwords. Sign in with %(provider)s.")
            return problem(request, 403, sentence % {"provider": settings.SINGLE_SIGN_ON})
        return None


def ways_in(request: HttpRequest) -> dict[str, object]:
    """Context processor that names the ways in: passwords, a provider, a switch and a link."""
    return {
        "passwords": settings.PASSWORDS,
        "provider": settings.SINGLE_SIGN_ON,
        "has_kept": KEPT_COOKIE in request.COOKIES,
        "may_switch": lambda: account_of(request) or request.COOKIES.get(KEPT_COOKIE),
        "may_link": lambda: not (account := account_of(request)) or may_link(account),
    }
