"""What every request passes through before it reaches the game."""

import logging
import mmap
from ipaddress import ip_address
from time import perf_counter

from django.conf import settings
from django.core.exceptions import DisallowedHost, MiddlewareNotUsed
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.encoding import escape_uri_path
from django.utils.log import log_response
from django.utils.translation import gettext as _

from config import bodies
from games.history.imports import TooLarge
from games.lib.formatting import thousands
from games.models import Player
from games.web import limits
from games.web.errors import problem
from games.web.privacy import is_private
from games.web.visitors import Handler

logger = logging.getLogger(__name__)
_access_log = logging.getLogger("yacht.access")

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_FORWARDED = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO", "HTTP_X_REAL_IP", "HTTP_FORWARDED")
_FOR_SEARCH_ENGINES = ("home", "rules", "about", "daily")  # by route; a new one stays out


def log_requests(get_response: Handler) -> Handler:
    """Logs each refusal past a limit and, with YACHT_ACCESS_LOG, every request."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = perf_counter()
        response = get_response(request)
        status = response.status_code
        if status in (413, 429):
            route = request.resolver_match.route if request.resolver_match else ""
            limits.log_refusal(f"Refused past a limit ({status} at /{route})", request)
        if _access_log.isEnabledFor(logging.INFO):
            client, path = limits.address_of(request), escape_uri_path(request.path)
            taken = 1000 * (perf_counter() - started)
            _access_log.info("%s %s %s %d %.0f ms", client, request.method, path, status, taken)
        return response

    return middleware


def health_check(get_response: Handler) -> Handler:
    """Answers /healthz before all else, since probes send any Host and follow no redirect."""

    paths = {"/healthz", f"{settings.FORCE_SCRIPT_NAME or ''}/healthz"}

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info not in paths:
            return get_response(request)
        try:
            Player.objects.exists()
        except DatabaseError as error:
            response = plain("The database is not answering.", status=503)
            log_response("The health check failed", response=response, exception=error)
            return response
        return plain("ok", status=200)

    return middleware


def explain_misconfiguration(get_response: Handler) -> Handler:
    """Logs the setting that fixes a wrong host, or an endless redirect behind a proxy."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            request.get_host()
        except DisallowedHost:
            logger.warning(
                "Refused a request for the host %r. If that is this site's address, "
                "set YACHT_URL to it, with its http:// or https://.",
                request.headers.get("Host"),
            )
            sentence = (
                "This site does not answer to that address. If you host it, set YACHT_URL to the "
                "address in the browser, such as http://my-server:8000, and restart it."
            )
            return plain(sentence, status=400)
        if settings.SECURE_SSL_REDIRECT and not request.is_secure():
            logger.warning(
                "YACHT_URL is https, but a request did not look it and was redirected. Behind a "
                "proxy, set YACHT_PROXIES=1 and have the proxy send X-Forwarded-Proto."
            )
        return get_response(request)

    return middleware


def notice_a_proxy(get_response: Handler) -> Handler:
    """Logs once that a proxy seems to stand in front, if YACHT_PROXIES says that none does."""
    if settings.ALLAUTH_TRUSTED_PROXY_COUNT:
        raise MiddlewareNotUsed
    has_told = mmap.mmap(-1, 1)  # one byte, shared by the workers that fork from here

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not has_told[0] and any(name in request.META for name in _FORWARDED):
            sender = ip_address(request.META["REMOTE_ADDR"])
            if not sender.is_global:
                has_told[0] = True
                logger.warning(
                    "Ignored forwarded headers from %s, since YACHT_PROXIES is 0. If that is your "
                    "proxy, set YACHT_PROXIES=1 and have it send X-Forwarded-For. Until then all "
                    "visitors count as one, so one person's wrong passwords can lock everyone out.",
                    sender,
                )
        return get_response(request)

    return middleware


def protective_headers(get_response: Handler) -> Handler:
    """Marks each reply private and sets its CSP. Static files are answered before this."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Cache-Control", "private, no-store")
        route = request.resolver_match.view_name if request.resolver_match else ""
        if is_private() or route not in _FOR_SEARCH_ENGINES:
            response["X-Robots-Tag"] = "noindex, nofollow"  # some pages lead on without end
        # Django's debug pages need their inline styles.
        if not (settings.DEBUG and response.status_code >= 400):
            response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        return response

    return middleware


def refuse_absurd_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        limit = bodies.limit_for(request.path_info)
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > limit:
            if limit > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                return problem(request, 413, str(TooLarge()), again=request.path)
            sentence = _("That’s too big. This site’s limit is %(bytes)s bytes.")
            return problem(request, 413, sentence % {"bytes": thousands(limit)})
        if bodies.CROWDED_OUT in request.headers:
            sentence = _("Another large file is still uploading. Send this one when it’s done.")
            return problem(request, 429, sentence, again=request.path)
        # PostgreSQL cannot even search for a NUL. Forms refuse it in a body.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problem(
                request, 400, _("That address contains a NUL character, which isn’t allowed.")
            )
        if fault := bodies.fault_in(request):
            return problem(request, 400, fault)
        return get_response(request)

    return middleware


def plain(sentence: str, status: int) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    return HttpResponse(f"{sentence}\n", "text/plain", status=status, headers=headers)
