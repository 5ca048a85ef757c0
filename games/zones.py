"""The visitor's time zone, which their browser names in a cookie. Without one, it is UTC."""

from collections.abc import Callable
from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone

ZONE_COOKIE = "yacht_zone"  # set by site.js

Handler = Callable[[HttpRequest], HttpResponseBase]

_known_zones = cache(available_timezones)


def use_the_visitors_zone(get_response: Handler) -> Handler:
    """Middleware that shows times in the visitor's zone.

    The admin stays in UTC, like the Dailies that it reviews.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        zone = request.COOKIES.get(ZONE_COOKIE)
        if not zone or zone not in _known_zones() or request.path_info.startswith("/admin/"):
            return get_response(request)
        with timezone.override(zone):
            return get_response(request)

    return middleware
