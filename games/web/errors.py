"""Whatever goes wrong, the visitor gets a sentence: as a page, or as text for htmx to show."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from django.contrib import messages
from django.contrib.auth import REDIRECT_FIELD_NAME
from django.contrib.sessions.exceptions import SessionInterrupted
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from games.rules import Refusal
from games.rules.translation import translatable
from games.web.preferences import chosen_theme
from games.web.visitors import link_tokens

logger = logging.getLogger(__name__)

_READ_ONLY = "25006"  # PostgreSQL's code for a write to a database that takes none
# Once quoted, an address to go on to must fit in a redirect, a link's query and a QR code.
_LONGEST_ONWARD = 1000

WAYS_IN = ("account_login", "account_signup", "account_oidc", "admin:login")
_TITLES = {
    400: translatable("We couldn’t read that request"),
    403: translatable("Not allowed"),
    404: translatable("Nothing here"),
    413: translatable("Too much at once"),
    429: translatable("Slow down a little"),
    500: translatable("Something broke"),
    503: translatable("Back in a moment"),
}


_TOO_MANY_SIGN_UPS = translatable("Too many sign-ups from your network. Try again in an hour.")
# By route. allauth's limits are by the minute, apart from the one on sign-ups.
_TOO_MANY = {
    "account_signup": _TOO_MANY_SIGN_UPS,
    "account_newcomer": _TOO_MANY_SIGN_UPS,
    "account_login": translatable("Too many sign-ins from your network. Try again in a minute."),
    "account_link": translatable(
        "Too many links made from your network. Try again in ten minutes."
    ),
    "account_reset_password": translatable("Too many password resets. Try again in a minute."),
}


class NotFound(Http404):
    """A 404 whose message is meant for the visitor."""


@contextmanager
def refusal_as_404() -> Iterator[None]:
    """Turns a Refusal in the block into a 404 with the same sentence."""
    try:
        yield
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))


def problem(
    request: HttpRequest, status: int, sentence: str, again: str = "", *, is_stale: bool = False
) -> HttpResponse:
    """Answers with an error's sentence: as a page, or as text for the board's script.

    `again` is the address of a page that would work if it were opened afresh. The sentence is
    translated here, if it has not been already. A page that `is_stale` is not shown as an error.
    """
    sentence = _(str(sentence))
    if is_htmx(request):
        return HttpResponse(sentence, "text/plain; charset=utf-8", status=status)
    title = _("Let’s try that again") if is_stale else _TITLES.get(status, _("That didn’t work"))
    context = {"status": status, "title": _(title), "sentence": sentence, "again": again}
    context |= {"is_stale": is_stale, **link_tokens(request), **chosen_theme(request)}
    # Naming the visitor takes the database, which the other errors may be about.
    asker = request if status in (403, 404, 405) else None
    return HttpResponse(render_to_string("web/problem.html", context, asker), status=status)


def as_whole_page(response: HttpResponse) -> HttpResponse:
    """Has htmx reload the page, for a fresh CSRF token or the offer to sign in."""
    response["HX-Refresh"] = "true"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, SessionInterrupted):
        return problem(request, 400, _("You’ve just signed out in another tab."))
    return problem(request, 400, _("It had too many fields, or couldn’t be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, _("Your account isn’t allowed to do that."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(("Origin", "Referer")):
        logger.warning(
            "Refused a form sent from %r. If that is this site's address, set YACHT_URL to it "
            "(and YACHT_PROXIES=1 behind a proxy).",
            request.headers.get("Origin"),
        )
        return problem(
            request, 403, _("That form didn’t come from this site’s address (YACHT_URL).")
        )
    route = request.resolver_match.view_name if request.resolver_match else ""
    if route in WAYS_IN and request.user.is_authenticated:  # since the form was shown
        return _already_signed_in(request)
    if route == "account_switch":  # whose page asks who's playing, and changes nothing
        return HttpResponseRedirect(request.get_full_path())
    if reason.endswith("incorrect."):  # only a change of player replaces the token
        return _out_of_date(request)
    if is_htmx(request):
        messages.info(
            request, _("The page had expired. Please try that move again."), fail_silently=True
        )
    sentence = _(
        "That page had expired, or your browser is blocking a cookie it needs. Open it again: "
        "your games are safe."
    )
    return as_whole_page(problem(request, 403, sentence, page_it_came_from(request), is_stale=True))


def _out_of_date(request: HttpRequest) -> HttpResponse:
    if name := request.user.get_username():
        sentence = _("That page was out of date, so nothing happened. %(name)s is playing now.")
        sentence %= {"name": name}
    else:
        sentence = _("That page was out of date, so nothing happened. You’re playing as a guest.")
    response = problem(request, 403, sentence, page_it_came_from(request), is_stale=True)
    if is_htmx(request):
        messages.info(request, sentence, fail_silently=True)
        response["HX-Redirect"] = reverse("home")
    return response


def _already_signed_in(request: HttpRequest) -> HttpResponse:
    name = request.user.get_username()
    messages.info(request, _("You’re already signed in as %(name)s.") % {"name": name})
    return HttpResponseRedirect(onward(request))


def onward(request: HttpRequest, usual: str = "") -> str:
    """The address that the request names as `next`, if it is this site's. Else `usual`, or home."""
    named = request.POST.get(REDIRECT_FIELD_NAME) or request.GET.get(REDIRECT_FIELD_NAME, "")
    return _if_ours(request, named) or usual or reverse("home")


def page_it_came_from(request: HttpRequest) -> str:
    """The address of the page that sent this request, if it is one of this site's."""
    return _if_ours(request, request.headers.get("Referer", ""))


def _if_ours(request: HttpRequest, address: str) -> str:
    is_ours = url_has_allowed_host_and_scheme(address, request.get_host())
    return address if is_ours and len(quote(address)) <= _LONGEST_ONWARD else ""


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    known = isinstance(exception, NotFound)
    sentence = str(exception) if known else _("We can’t find that page.")
    return as_whole_page(problem(request, 404, sentence))


def too_many_requests(request: HttpRequest) -> HttpResponse:
    route = request.resolver_match.view_name if request.resolver_match else ""
    sentence = _TOO_MANY.get(route, _("Too many tries. Try again in a minute."))
    return problem(request, 429, " ".join([_(sentence), _("You can still play while you wait.")]))


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    is_read_only = error and getattr(error.__cause__, "sqlstate", "") == _READ_ONLY
    if is_read_only or isinstance(error, OperationalError | InterfaceError):
        sentence = _("The site can’t reach its database right now. Try again soon.")
        return problem(request, 503, sentence)
    return problem(request, 500, _("It’s our fault, and it’s been logged."))
