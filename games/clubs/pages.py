"""A club's page, its invite, and the questions that its tools ask."""

from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from django.forms import Form
from django.utils.translation import gettext as _

from games.clubs import queries
from games.clubs.queries import Member
from games.core.games import games_of, targets_of
from games.core.membership import set_asides, size_of
from games.daily.leaderboards import Leaderboard, Place
from games.daily.pages import abridged, own_day
from games.daily.period_pages import past_winners
from games.daily.periods import ClubPeriodLeaderboard
from games.models import Club, Identity
from games.models.clubs import MEMBERS_EACH
from games.rules import daily
from games.rules.periods import periods_of
from games.web.words import daily_title

LATEST = 5  # challenges, and results set aside
CHAMPIONS = 3  # of weeks, and of months
NAMED = 12  # in a sentence
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


class Names(NamedTuple):
    named: list[str]
    more: int


class Podium(NamedTuple):
    day: date
    places: list[Place]
    more: int  # level with the last of those
    open_until: datetime | None
    text: str


def club_page(
    club: Club, who: Identity, now: datetime, absolute: Callable[[str], str]
) -> dict[str, Any]:
    today, members = daily.day_of(now), queries.members_of(club)
    leaderboard, link = Leaderboard(today, "first_score", club), absolute(club.invite_path)
    shown = abridged(leaderboard, leaderboard.own(who))
    begun = queries.who_began(club, today)
    unranked = begun - leaderboard.player_ids()
    periods = [ClubPeriodLeaderboard(period, club) for period in reversed(periods_of(today))]
    return {
        **own_day(games_of(who), today, targets_of(today), now),
        "club": club,
        "members": members,
        "is_host": any(each.is_host and each.user_id == who.user_id for each in members),
        "is_full": len(members) >= MEMBERS_EACH,
        "invite_text": _("Join %(club)s, our club for the Yacht Dice Daily: %(link)s")
        % {"club": club.name, "link": link},
        "day": today,
        "listing": shown,
        "is_abridged": len(shown["places"]) < leaderboard.size,
        "not_begun": _names(each for each in members if each.player_id not in begun),
        "without_result": _names(each for each in members if each.player_id in unranked),
        "set_asides": set_asides(club)[:LATEST],
        "podium": podium(club, today - daily.DAY, now, absolute(club.get_absolute_url())),
        "champions": [each for period in periods for each in past_winners(period, now, CHAMPIONS)],
        "challenges": [
            (each, each.is_closed(now)) for each in queries.latest_challenges(club, LATEST)
        ],
    }


def _names(members: Iterable[Member]) -> Names:
    names = sorted((each.name for each in members), key=str.casefold)
    return Names(names[:NAMED], len(names[NAMED:]))


def podium(club: Club, day: date, now: datetime, link: str) -> Podium | None:
    leaderboard = Leaderboard(day, "first_score", club)
    places = [place for place in leaderboard.rows(0, NAMED) if place.rank in MEDALS]
    if not places:
        return None
    more = leaderboard.rank_of(places[-1].score - 1) - 1 - len(places)
    open_until = None if daily.is_closed(day, now) else daily.closes_at(day)
    text = [
        f"{club.name}: {daily_title(day)}",
        *(f"{MEDALS[place.rank]} {place.name} {place.score}" for place in places),
        _("And %(more)s more with that score.") % {"more": more} if more else "",
        _("Not final: the day closes at %(time)s UTC.") % {"time": f"{open_until:%H:%M}"}
        if open_until
        else "",
        link,
    ]
    return Podium(day, places, more, open_until, "\n".join(filter(None, text)))


def club_json(club: Club) -> dict[str, Any]:
    members = queries.members_of(club)
    return {
        "id": club.uuid,
        "name": club.name,
        "host": next((each.name for each in members if each.is_host), None),
        "members": [each.name for each in members],
        "invite": club.invite_path,
    }


def invite_page(club: Club, who: Identity, refusal: str) -> dict[str, Any]:
    size = size_of(club)
    return {
        "club": club,
        "title": _("Join %(club)s on Yacht Dice") % {"club": club.name},
        "size": size,
        "is_full": size >= MEMBERS_EACH,
        "is_guest": not who.user_id,
        "refusal": refusal,
    }


def question_page(club: Club, who: Identity, form: Form) -> dict[str, Any]:
    members = queries.members_of(club)
    others = [each for each in members if each.user_id != who.user_id]
    hands_over = others and not any(each.is_host for each in others)
    heir = queries.next_host(club, besides=who.user_id) if hands_over else None
    return {
        "club": club,
        "form": form,
        "everyone": sorted((each.name for each in members), key=str.casefold),
        "others": sorted((each.name for each in others), key=str.casefold),
        "ids": {each.name: each.player_id for each in members},  # each member's player id, by name
        "heir": str(heir.player) if heir else "",
    }
