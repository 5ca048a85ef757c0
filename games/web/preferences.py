"""The visitor's language, theme and time zone, each of which a cookie remembers."""

import re
from functools import cache, lru_cache
from zoneinfo import available_timezones

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers

from games.web.visitors import Handler

# An export's text is made after this middleware has left, and its refusals are for players.
_ALWAYS_ENGLISH = re.compile(r"/admin/|.*(?<!/export)\.(json|csv)$")
_WISH = re.compile(r"\s*([a-z]{1,8})(?:[-_][a-z0-9]{1,8})*\s*(?:;\s*q=([01](?:\.[0-9]*)?)\s*)?")
_LONGEST_HEADER = 500


def is_offered(code: str) -> bool:
    return any(code == offered for offered, _name in settings.LANGUAGES)


def language_of(request: HttpRequest) -> str:
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    if is_offered(chosen):
        return chosen
    header = request.META.get("HTTP_ACCEPT_LANGUAGE", "")
    wishes = _wishes(header) if len(header) <= _LONGEST_HEADER else ()
    offered = {code.partition("-")[0]: code for code, _name in reversed(settings.LANGUAGES)}
    return next((offered[each] for each in wishes if each in offered), settings.DEFAULT_LANGUAGE)


@lru_cache(maxsize=256)
def _wishes(header: str) -> tuple[str, ...]:
    """The languages in an Accept-Language header, best first and without their regions.

    Django's own reader cannot say that none matched, and its default would then also fill in
    for missing messages, where English should.
    """
    found = filter(None, map(_WISH.fullmatch, header.lower().split(",")))
    ranked = sorted(((float(each[2] or 1), each[1]) for each in found), key=lambda each: -each[0])
    return tuple(language for weight, language in ranked if weight)


def use_the_visitors_language(get_response: Handler) -> Handler:
    """Middleware that answers in the visitor's language. The admin, JSON and CSV stay English."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_english = _ALWAYS_ENGLISH.match(request.path_info)
        language = settings.LANGUAGE_CODE if is_english else language_of(request)
        translation.activate(language)
        try:
            response = get_response(request)
        finally:
            translation.deactivate()
        if "no-store" not in response.get("Cache-Control", ""):
            patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response

    return middleware


THEME_COOKIE = "yacht_theme"
THEMES = ("device", "light", "dark")


def chosen_theme(request: HttpRequest) -> dict[str, str]:
    """Context processor that gives every page the visitor's theme."""
    chosen = request.COOKIES.get(THEME_COOKIE, "")
    return {"theme": chosen if chosen in THEMES else THEMES[0]}


ZONE_COOKIE = "yacht_zone"  # set by site.js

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
