"""Serves a site whose public address has a path, such as example.org/yacht."""

import logging

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponsePermanentRedirect, parse_cookie
from django.http.response import HttpResponseBase

from config.middleware import plain
from games.web.visitors import Handler

logger = logging.getLogger(__name__)


def under_its_path(get_response: Handler) -> Handler:
    """Middleware that takes the site's path off each request, and puts it on each cookie.

    FORCE_SCRIPT_NAME puts it into links.
    """
    root = settings.FORCE_SCRIPT_NAME
    if not root:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.path = request.path_info  # Django assumes that the proxy took the path off
        if request.path == root:
            return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
        if not request.path.startswith(f"{root}/"):
            logger.warning("Refused %r. A proxy must pass on YACHT_URL's path.", request.path)
            return plain(f"This site is under {root}/: see YACHT_URL.", status=404)
        request.path_info = request.path.removeprefix(root)

        # A neighbour at the host's root may use the same names. Browsers send the cookie with the
        # longer path first, and Django keeps the last.
        sent = request.headers.get("Cookie", "").split(";")
        request.COOKIES = parse_cookie(";".join(reversed(sent)))
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["path"] = f"{root}/"
        return response

    return middleware
