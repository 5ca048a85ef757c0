"""A walk through every page, form and refusal of a small site, and what each one holds."""

import re
from copy import deepcopy
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from django.db import transaction
from django.test import Client
from django.urls import resolve

from games.challenges import services as challenges
from games.history import services as history_services
from games.maintenance import demo
from games.models import User
from games.rules import CLASSIC, MODES, seated
from games.web import visitors
from tests.factories import abandon, finished, identity, play_on, start
from tests.races.writes import build

FOR_PROGRAMS = re.compile(r"mailto:|/admin/|/static/|.*\.(json|csv|ics|webmanifest)")
WORDS_IN = re.compile(
    "aria-label|title|placeholder|alt|data-(announce|away|copied|copy|failed|fetching|form|held"
    "|label|lost|meanwhile|name|question|ready|released|share|then|to-copy|usual|warning)"
)


class Page(HTMLParser):
    """A reply, split into its words, the attributes that programs read, and its links."""

    def __init__(self, markup):
        super().__init__()
        self.words, self.figures, self.links, self.in_code = [], [], [], False
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.in_code = tag in ("code", "kbd") or (tag == "button" and "lang" in given)
        is_preview = given.get("name") == "description" or given.get("property") == "og:title"
        is_random = given.get("name") in ("csrfmiddlewaretoken", "id")
        for name, value in attributes:
            if WORDS_IN.fullmatch(name) or (name == "content" and is_preview):
                self.words.append(value or "")
            elif name not in ("lang", "content", "aria-current") and not is_random:
                self.figures.append((tag, name, value))
        if tag == "a" and "href" in given:
            self.links.append(given["href"])

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_data(self, data):
        if data.strip() and not self.in_code:
            self.words.append(data.strip())


def furnish(random):
    """Returns each visitor's cookies and the writes, with games of every kind added for Ann."""
    cookies, writes = build()
    ann, guest = User.objects.get(username="Ann"), visitors.guest_with_cookie("guest")
    challenge = challenges.on_fresh_dice(identity(ann), MODES["traditional"])
    for who in (identity(ann), guest):
        play_on(challenges.enter(who, challenge, name="Gran"))
    list(demo.play_games(ann.player, 30, 70, random))
    history_services.share(finished(ann, "two_player"))
    (
        finished(ann, "two_player"),
        finished(ann, seated(CLASSIC, 3)),
        start(ann, "two_player", roll=True),
    )
    abandon(start(ann, "traditional", roll=True))
    return cookies, writes


def _kind_of(address):
    """Addresses of one kind show the same page, apart from its figures."""
    parts = urlsplit(address)
    match = resolve(parts.path)
    fields = re.sub("=(?!classic|rush|daily|best|two_player|party)[^&]*", "", parts.query)
    subject = match.kwargs.get("uuid") if match.url_name in ("game", "challenge") else None
    return match.route, frozenset(fields.split("&")), subject


def pages(cookies, language, more=()):
    """Yields each kind of page that links lead this visitor to, with its address."""
    waiting, seen = ["/", "/accounts/", "/accounts/signup/", "/about/", *more], set()
    while waiting:
        address = waiting.pop(0)
        if FOR_PROGRAMS.match(address) or (kind := _kind_of(address)) in seen:
            continue
        seen.add(kind)
        page = Page(send(cookies, language, "get", address).text)
        waiting += [urljoin(address, link).partition("#")[0] for link in page.links]
        yield address, page


def send(cookies, language, method, address, fields=None):
    """Sends one request, follows it to its page, and undoes whatever it stored."""
    client = Client(headers={"Accept-Language": language})
    client.cookies = deepcopy(cookies)
    with transaction.atomic():
        reply = getattr(client, method)(address, fields, follow=True)
        transaction.set_rollback(True)
    return reply
