"""Turns the URL table into addresses to measure, so that a new route is measured by default."""

import re
from typing import NamedTuple

from django.urls import get_resolver

LEFT_OUT = {
    r"admin/\(\?P<url>.*": "Django's catch-all, which only answers 404",
    r"admin/.*/<path:object_id>/": "Django's redirects to an object's page, or to the site's",
    r"accounts/.*\(\?P<key>.*": "each needs a key from an email, which works once",
    r"claim/.*": "a link works once, and lasts a week",
    r"continue/.*": "a link lasts ten minutes, and opening one is limited in rate",
}
_ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")
_GROUP = re.compile(r"\(\?P(<\w+>)[^)]*\)")


class Visit(NamedTuple):
    name: str
    path: str
    reader: str  # a key of the large site's `cookies`


class Subject(NamedTuple):
    """Something on the large site, and the arguments that lead to it."""

    under: str  # the start of the routes that it fills. The longest that matches is used.
    arguments: dict
    note: str = ""
    reader: str = "hoarder"
    query: str = ""


class Unfilled(Exception):
    pass


def url_table(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern).strip("^$")
        if hasattr(each, "url_patterns"):
            yield from url_table(each.url_patterns, route)
        else:
            yield route


def visits(routes, subjects):
    """Yields a visit for each route and each subject that fills it, or raises Unfilled."""
    for route in dict.fromkeys(routes):
        if any(re.fullmatch(pattern, route) for pattern in LEFT_OUT):
            continue
        form = "/" + _ARGUMENT.sub(r"{\1}", _GROUP.sub(r"\1", route))
        under = max((each.under for each in subjects if form.startswith(each.under)), key=len)
        for subject in (each for each in subjects if each.under == under):
            try:
                path = form.format(**subject.arguments)
            except KeyError as name:
                raise Unfilled(f"Give {name} of {form} a value in `routes.subjects`.") from None
            yield Visit(f"{form} {subject.note}".strip(), path + subject.query, subject.reader)


def subjects(ids):
    """What each route is asked about. `ids` names the things that `inside_large.build` made."""
    day, month, club = {"day": ids["day"]}, {"period": ids["month"]}, f"?club={ids['club']}"
    challenge = {"uuid": ids["challenge"], "entry": ids["entry"]}
    position = "?card=classic&dice=33515&rolls_left=2"

    def admin(under, key):
        arguments = dict.fromkeys(("pk", "id", "object_id"), ids[key])
        return Subject(f"/admin/{under}/", arguments, reader="admin")

    return [
        Subject("/", {}),
        Subject("/games/{uuid}/", {"uuid": ids["party"], "seat": 5, "decision": 9}, "six seats"),
        Subject("/games/{uuid}/", {"uuid": ids["solo"], "seat": 0, "decision": 9}, "solo"),
        Subject(
            "/games/{uuid}/",
            {"uuid": ids["shared"], "seat": 0, "decision": 9},
            "after 10,000 shared games",
            reader="family",
        ),
        Subject("/history/", {}),
        Subject("/history/", {}, "a search", reader="family", query="?q=player"),
        Subject("/shared/", {"token": ids["share"]}, "six seats", reader="stranger"),
        Subject("/stats/", {}),
        Subject("/stats/", {}, "one mode", query="?mode=classic"),
        Subject("/analyse", {}, query=position),
        Subject("/practice/{number}/", {"number": ids["mistake"]}, query=ids["answer"]),
        Subject("/practice/sets/", {"uuid": ids["set"], "number": 1}),
        Subject("/daily/", day),
        Subject("/daily/", day, "club", query=club),
        Subject("/daily/reminder", {}, query="?hour=8"),
        Subject("/tables/", month),
        Subject("/tables/", month, "club", query=club),
        Subject("/clubs/join/", {"code": ids["invite"]}, reader="stranger"),
        Subject("/clubs/{uuid}/", {"uuid": ids["club"], **day}, query=f"?member={ids['member']}"),
        Subject("/challenges/{uuid}/", challenge),
        Subject("/friends/", {}, "5,000 entries", reader="entrant"),
        Subject("/rules/", {}, "with the menu's mark for 5,000 entries", reader="entrant"),
        Subject("/accounts/login/", {}, reader="stranger"),
        Subject("/accounts/signup/", {}, reader="stranger"),
        Subject("/admin/", {"app_label": "games"}, reader="admin"),
        admin("auth/group", "group"),
        admin("games/challenge", "challenge_pk"),
        admin("games/clearance", "clearance"),
        admin("games/club", "club_pk"),
        admin("games/dailyboard", "board"),
        admin("games/game", "party_pk"),
        admin("games/player", "player"),
        admin("games/removal", "removal"),
        admin("games/user", "user"),
    ]
