"""The Friends page, and what marks it in the menu.

Opening a challenge stores nothing, so the browser keeps a cookie of the results that it has seen.
"""

import re
from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.lib import time
from games.models import Challenge
from games.presenters.friends import closed_key, friends_page, has_marks, seen_key
from games.presenters.rivals import rivals
from games.queries.challenges import NEWS_FOR
from games.web.forms import PageForm
from games.web.visitors import identify

COOKIE = "yacht_seen"
REMEMBERED = 120  # notes: two for each challenge that Friends lists
_NOTE = re.compile("([0-9a-f]{8}x?)-([0-9]{1,4})")


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    who, now, form = identify(request), time.now(), PageForm(request.GET)
    number = form.cleaned_data["page"] if form.is_valid() else 1
    context = {**friends_page(who, _seen(request), now), **rivals(who, number, now)}
    return render(request, "friends/page.html", context)


def _seen(request: HttpRequest) -> dict[str, int]:
    return {key: int(count) for key, count in _NOTE.findall(request.COOKIES.get(COOKIE, ""))}


def note_seen(
    request: HttpRequest, challenge: Challenge, results: int, *, closed: bool = False
) -> str:
    """Notes that this browser has seen the challenge's results, and returns the cookie's value.

    With `closed`, it has seen the close too. The note counts for this request's menu.
    """
    new = {seen_key(challenge): results} | ({closed_key(challenge): 1} if closed else {})
    older = [(key, count) for key, count in _seen(request).items() if key not in new]
    notes = [*older, *new.items()][-REMEMBERED:]
    request.COOKIES[COOKIE] = ".".join(f"{key}-{count}" for key, count in notes if count)
    return request.COOKIES[COOKIE]


def remember_seen(response: HttpResponse, value: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, value, NEWS_FOR, secure=secure, httponly=True, samesite="Lax")


def menu_mark(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    """Context processor that tells the menu whether to mark Friends. It reads only when asked."""

    @cache
    def is_marked() -> bool:
        try:
            who = identify(request)
        except TooManyFieldsSent:  # the page that says so has a menu too
            return False
        return bool(who.user_id or who.guest_key) and has_marks(who, _seen(request), time.now())

    return {"friends_is_marked": is_marked}
