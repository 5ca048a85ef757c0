"""The Friends page: a player's challenges, marked where they wait or have news, and their clubs."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, TypedDict

from games.core.games import is_player, name_of
from games.core.membership import clubs_of
from games.models import Challenge, Club, Identity
from games.queries.challenges import NEWS_FOR, Concern, concerning, winners_of
from games.rules import Status

# How many results each challenge had when it was last looked at, by `seen_key`. If it had closed
# by then, it also has a 1 under `closed_key`.
Seen = Mapping[str, int]


class Line(NamedTuple):
    concern: Concern
    maker: str  # empty for their own
    is_closed: bool
    waits: bool
    news: int
    close_is_news: bool = False
    winners: Sequence[str] = ()  # once it has closed

    @property
    def is_marked(self) -> bool:
        return bool(self.waits or self.news or self.close_is_news)


class FriendsPage(TypedDict):
    lines: list[Line]
    clubs: Iterable[Club]
    friends_is_marked: bool  # for the menu, which would otherwise read these challenges again


def seen_key(challenge: Challenge) -> str:
    return challenge.uuid.hex[:8]


def closed_key(challenge: Challenge) -> str:
    return f"{seen_key(challenge)}x"


def _line(concern: Concern, who: Identity, seen: Seen, now: datetime) -> Line:
    challenge = concern.challenge
    is_own, is_closed = is_player(challenge.maker, who), challenge.is_closed(now)
    # A browser that has never looked would otherwise call every old result new.
    follows = (is_own or concern.own_status) and challenge.created_at > now - NEWS_FOR
    return Line(
        concern,
        "" if is_own else name_of(challenge.maker, challenge.maker_name),
        is_closed,
        waits=not is_closed and concern.own_status in (None, Status.PLAYING),
        news=max(0, concern.results - seen.get(seen_key(challenge), 0)) if follows else 0,
        close_is_news=bool(follows and is_closed and closed_key(challenge) not in seen),
    )


def friends_page(who: Identity, seen: Seen, now: datetime) -> FriendsPage:
    lines = [_line(concern, who, seen, now) for concern in concerning(who)]
    winners = winners_of([line.concern.challenge for line in lines if line.is_closed])
    lines = [line._replace(winners=winners.get(line.concern.challenge.pk, ())) for line in lines]
    lines.sort(key=lambda line: not line.is_marked)
    return {"lines": lines, "clubs": clubs_of(who), "friends_is_marked": _any_marked(lines)}


def has_marks(who: Identity, seen: Seen, now: datetime) -> bool:
    """Whether Friends gets a dot in the menu: a challenge waits, has new results or has closed."""
    lines = (_line(each, who, seen, now) for each in concerning(who, made_after=now - NEWS_FOR))
    return _any_marked(lines)


def _any_marked(lines: Iterable[Line]) -> bool:
    return any(line.is_marked for line in lines)
