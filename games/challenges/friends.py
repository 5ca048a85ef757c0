"""The Friends page's list of challenges, and which of them are news.

Opening a challenge stores nothing, so the browser keeps a cookie of the results that it has seen.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from games.challenges.queries import NEWS_FOR, ChallengeSummary, summaries_for, winners_of
from games.core.games import is_player, name_of
from games.core.membership import clubs_of, removed_from
from games.lib import time
from games.models import Challenge, Identity
from games.rules import Status
from games.web.handover import SEEN_COOKIE
from games.web.visitors import identify, set_cookie

REMEMBERED = 120  # notes: twice as many as the challenges that Friends lists
_NOTE = re.compile("([0-9a-f]{8})-([0-9]{1,4})")


# How many results each challenge had when it was last looked at, by `seen_key`.
Seen = Mapping[str, int]


class Line(NamedTuple):
    summary: ChallengeSummary
    maker: str  # empty for their own
    is_closed: bool
    waits: bool
    news: int
    winners: Sequence[str] = ()  # once it has closed

    @property
    def is_marked(self) -> bool:
        return bool(self.waits or self.news)


def seen_key(challenge: Challenge) -> str:
    return challenge.uuid.hex[:8]


def _line(summary: ChallengeSummary, who: Identity, seen: Seen, now: datetime) -> Line:
    challenge = summary.challenge
    is_own, is_closed = is_player(challenge.maker, who), challenge.is_closed(now)
    # A browser that has never looked would otherwise call every old result new.
    follows = (is_own or summary.own_status) and challenge.created_at > now - NEWS_FOR
    return Line(
        summary,
        "" if is_own else name_of(challenge.maker, challenge.maker_name),
        is_closed,
        waits=not is_closed and summary.own_status in (None, Status.PLAYING),
        news=max(0, summary.results - seen.get(seen_key(challenge), 0)) if follows else 0,
    )


def friends_page(who: Identity, seen: Seen, now: datetime) -> dict[str, Any]:
    lines = [_line(summary, who, seen, now) for summary in summaries_for(who)]
    winners = winners_of([line.summary.challenge for line in lines if line.is_closed])
    lines = [line._replace(winners=winners.get(line.summary.challenge.pk, ())) for line in lines]
    lines.sort(key=lambda line: not line.is_marked)
    return {
        "lines": lines,
        "clubs": clubs_of(who),
        "removed_from": removed_from(who, now - NEWS_FOR) if who.user_id else (),
        "friends_news": _news(lines),
    }


def _news(lines: Sequence[Line]) -> str:
    """Says why Friends has a dot in the menu. It is blank if there is none."""
    if any(line.waits for line in lines):
        return _("A challenge is waiting")
    return _("A new result is waiting") if any(line.news for line in lines) else ""


def seen_by(request: HttpRequest) -> dict[str, int]:
    return {key: int(count) for key, count in _NOTE.findall(request.COOKIES.get(SEEN_COOKIE, ""))}


def note_seen(request: HttpRequest, challenge: Challenge, results: int) -> str:
    """Notes that this browser has seen the challenge's results, and returns the cookie's value.

    The note counts for this request's menu.
    """
    new = {seen_key(challenge): results}
    older = [(key, count) for key, count in seen_by(request).items() if key not in new]
    notes = [*older, *new.items()][-REMEMBERED:]
    request.COOKIES[SEEN_COOKIE] = ".".join(f"{key}-{count}" for key, count in notes if count)
    return request.COOKIES[SEEN_COOKIE]


def remember_seen(response: HttpResponse, value: str) -> None:
    set_cookie(response, SEEN_COOKIE, value, NEWS_FOR)


def menu_mark(request: HttpRequest) -> dict[str, Callable[[], str]]:
    """Context processor that tells the menu what is new in Friends. It reads only when asked."""

    @cache
    def news() -> str:
        try:
            who = identify(request)
        except TooManyFieldsSent:  # the page that says so has a menu too
            return ""
        if not (who.user_id or who.guest_key):
            return ""
        seen, now = seen_by(request), time.now()
        recent = summaries_for(who, made_after=now - NEWS_FOR)
        return _news([_line(each, who, seen, now) for each in recent])

    return {"friends_news": news}
