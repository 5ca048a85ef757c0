"""SIGKILLs under a mixed load, half on each database. `KILLS=30` asks for fewer than 1,000.

Visitors send each write until it is acknowledged, and at the end read every one of them back.
"""

import json
import os
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from random import Random
from time import monotonic, sleep
from uuid import uuid4

from games.rules import MODES
from tests import postgres
from tests.benchmarks.measure import report
from tests.site import ROOT, Site, migrated_postgres
from tests.visitor import PASSWORD, whole_game

CLIENTS = 4
WHOLE_SERVER_EVERY = 50  # it takes ten times as long to come back as its workers do
MOST_WRITES = 7  # that a kill waits for, after a restart
LEAD = 12  # writes between one client's start and the next's, which puts them at different stages
PATIENCE_SECONDS = 60
KINDS = (
    *("starts", "moves", "Dailies' last moves", "sign-ups", "sign-ins"),
    *("club writes", "challenge writes", "practice writes"),
)

# A real hash outlasts a worker here. A kill can leave allauth's count of sign-ins locked for ten
# seconds, which would stop every client, since they share an address.
SETTINGS = """
from config.settings import *
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ACCOUNT_RATE_LIMITS = False
GAMES_PER_HOUR = 1_000_000
WSGI_APPLICATION = "warm.application"
"""
# Serves a few pages before the workers fork, so that their short lives go on writes.
WARM = """
from django.db import connection
from django.template.loader import get_template
from django.test import Client
from config.wsgi import application
from tests.site import ROOT
for path in (ROOT / "templates").rglob("*.html"):
    get_template(str(path.relative_to(ROOT / "templates")))
for page in ("/", "/accounts/login/", "/daily/"):
    Client(headers={"Host": "localhost"}).get(page)
connection.close()
"""
# Dailies with only their last move to make. Played under the kills, few would get that far.
STOCK = """
from games import moves
from games.web import visitors
from tests.factories import play_on, start
from tests.strategies import ROLL
for number in range({guests}):
    game = play_on(start(visitors.guest_with_cookie(f"guest{{number}}"), "daily"), turns=12)
    moves.act(game, ROLL)
"""


def run(folder):
    kills = int(os.environ.get("KILLS", 1000))
    if postgres.find_programs():
        measure("SQLite", folder / "sqlite", kills - kills // 2)
        measure("PostgreSQL", folder / "pg", kills // 2, DATABASE_URL=migrated_postgres())
    else:
        measure("SQLite", folder / "sqlite", kills)
        print(f"Not measured: {postgres.ADVICE}")


def measure(name, folder, kills, **database):
    path = os.pathsep.join(map(str, (folder, ROOT)))
    site = Site(folder, DJANGO_SETTINGS_MODULE="quick_settings", PYTHONPATH=path, **database)
    (folder / "quick_settings.py").write_text(SETTINGS)
    (folder / "warm.py").write_text(WARM)
    site.prepare()
    site.run("shell", "-c", STOCK.format(guests=CLIENTS + kills // 4))
    load = Load(site)
    with site, ThreadPoolExecutor(CLIENTS) as pool:
        try:
            for _ in range(CLIENTS):
                load.clients.append(pool.submit(load.keep_visiting))
                load.wait_for(LEAD)
            before, began = load.acknowledged.copy(), monotonic()
            whole = kill_repeatedly(site, load, kills)
            counts, took = load.acknowledged - before, monotonic() - began
        finally:
            load.is_over = True
        visits = [visit for client in load.clients for visit in client.result()]
        lost = [what for found in pool.map(Visit.lost, visits) for what in found]
    audit = site.run("audit", "--verbosity=0", check=False)
    faults = int(re.search(r"Faults: ([\d,]+)", audit.stdout + audit.stderr)[1].replace(",", ""))

    print(
        f"{name}: {kills} kills in {took:.0f} s, {whole} of the whole server and "
        f"{kills - whole} of the workers only. They cut off {load.cut_off} requests."
    )
    print("Acknowledged between kills:", ", ".join(f"{counts[kind]} {kind}" for kind in KINDS))
    report(f"{name}: writes of the rarest kind", min(counts[kind] for kind in KINDS), at_least=1)
    kept = 100 * (1 - len(lost) / load.acknowledged.total())
    detail = f"{len(lost)} lost of {load.acknowledged.total()}; {faults} faults in the audit"
    report(f"{name}: % of acknowledged writes kept", kept, at_least=100, detail=detail)
    if lost or audit.returncode:
        raise SystemExit("\n".join([*lost, audit.stdout, audit.stderr]))


def kill_repeatedly(site, load, kills):
    """Kills the site a few writes after each restart. Returns how often it took all of it."""
    random, whole = Random(0), 0
    for kill in range(kills):
        load.wait_for(random.randint(1, MOST_WRITES))
        sleep(random.uniform(0, 0.02))
        is_whole = kill % WHOLE_SERVER_EVERY == 0
        whole += is_whole
        with site.killed(workers_only=not is_whole):
            load.mark = load.acknowledged.total()
    return whole


class Load:
    def __init__(self, site):
        self.site, self.numbers, self.is_over = site, count(), False
        self.acknowledged = Counter(dict.fromkeys(KINDS, 0))
        self.clients, self.cut_off, self.mark = [], 0, 0

    def wait_for(self, writes):
        """Waits until this many writes have been acknowledged since the mark, and moves it."""
        deadline = monotonic() + PATIENCE_SECONDS
        while self.acknowledged.total() < self.mark + writes:
            for client in self.clients:
                if client.done():
                    client.result()  # raises what stopped it
            assert monotonic() < deadline, self.site.log
            sleep(0.005)
        self.mark = self.acknowledged.total()

    def keep_visiting(self):
        visits = []
        while not self.is_over:
            visit = Visit(self, next(self.numbers))
            visit.make(visits[-1] if visits else None, signs_in=len(visits) % 2)
            visits.append(visit)
        return visits


class Visit:
    """One browser, from a guest's Daily to an account's club."""

    def __init__(self, load, number):
        self.load, self.name, self.visitor = load, f"player{number}", load.site.visitor()
        self.visitor.cookies["yacht_guest"] = f"guest{number}"
        self.promises = []  # a page, and a test of its text, for each acknowledged write

    def make(self, earlier, signs_in):
        self.get("/accounts/login/")  # for the CSRF cookie
        self.finish_the_daily()
        self.practise()
        self.move_in(self.start("/games/", {"mode": "classic"}), whole_game()[:4])
        if signs_in:
            self.name = earlier.name
            self.sign_in()
        else:
            self.sign_up()
        self.meet_friends(earlier)

    def finish_the_daily(self):
        game = self.start("/games/", {"mode": "daily"})
        record = json.loads(self.get(f"{game}record.json").text)
        if record["step"]:
            last = MODES["daily"].categories[-1].key
            moves = [("score/", {"step": record["step"], "category": last, "confirm": 1})]
        else:  # the stock has run out
            moves = whole_game("daily")
        self.move_in(game, moves[:-1])
        self.move_in(game, moves[-1:], "Dailies' last moves")
        self.promises.append((f"{game}review.json", lambda text: "decisions" in text))

    def practise(self):
        first = self.redirected("/practice/sets/", {"card": "classic"}) + "1/"
        self.promise("practice writes", first, lambda text: True)
        page = self.get(first).text
        step = re.search(r'name="step" value="(\d+)"', page)[1]
        category = re.search(r'name="category" value="(\w+)"(?![^>]* disabled)', page)[1]
        self.redirected(first, {"step": step, "category": category})
        self.promise("practice writes", first, lambda text: "Next: 2 of" in text)

    def sign_up(self):
        reply = self.send_form("/accounts/signup/", username=self.name, password1=PASSWORD)
        if reply.status == 302:
            self.promise("sign-ups", "/accounts/", lambda text: self.name in text)
        else:  # the name is taken, since the kill came after the account was made
            assert self.was_cut_off, reply.text
            self.sign_in()

    def sign_in(self):
        reply = self.send_form("/accounts/login/", login=self.name, password=PASSWORD)
        assert reply.status == 302, reply.text
        self.get("/accounts/guest-games/")
        self.send_form("/accounts/guest-games/", mine=1)
        self.promise("sign-ins", "/accounts/", lambda text: self.name in text)

    def meet_friends(self, earlier):
        def is_member(text):
            return self.name in json.loads(text)["members"]

        club = self.redirected("/clubs/", {"name": uuid4().hex[:12]})
        self.promise("club writes", f"{club}club.json", is_member)
        self.invite = json.loads(self.get(f"{club}club.json").text)["invite"]
        if earlier:
            club = self.redirected(earlier.invite, {})
            self.promise("club writes", f"{club}club.json", is_member)
        fields = {"mode": "classic", "club": club.split("/")[2], "id": uuid4()}
        challenge = self.redirected("/challenges/", fields)
        self.promise("challenge writes", f"{challenge}board.json", lambda text: True)
        entry = self.redirected(f"{challenge}play/", {})
        self.promise("challenge writes", f"{challenge}board.json", lambda text: self.name in text)
        self.move_in(entry, whole_game()[:2])

    def start(self, path, fields):
        game = self.redirected(path, fields)
        self.promise("starts", f"{game}record.json", lambda text: True)
        return game

    def move_in(self, game, moves, kind="moves"):
        for route, fields in moves:
            reply = self.until_answered(self.visitor.move, game, route, fields)
            # A move that was stored just before the kill is refused when it is sent again.
            assert reply.status == 200 or (self.was_cut_off and reply.status == 409), reply.text
            step = fields["step"]
            self.promise(kind, f"{game}record.json", lambda t, s=step: json.loads(t)["step"] > s)

    def promise(self, kind, page, holds):
        self.promises.append((page, holds))
        self.load.acknowledged.update([kind])

    def lost(self):
        """The pages that no longer show a write. A guest's must now open for the account."""
        for name in [name for name in self.visitor.cookies if name.startswith("yacht_guest")]:
            del self.visitor.cookies[name]
        replies = {page: self.get(page) for page in dict(self.promises)}
        return [
            f"{self.name} lost a write at {page}"
            for page, holds in self.promises
            if replies[page].status != 200 or not holds(replies[page].text)
        ]

    def get(self, path):
        return self.until_answered(self.visitor.get, path)

    def redirected(self, path, fields):
        reply = self.until_answered(self.visitor.post, path, fields)
        assert reply.status == 302, (path, reply.status, reply.text)
        return reply.headers["Location"]

    def send_form(self, path, **fields):
        """Sends an account's form, each time with a new token, as from a reloaded page.

        With the same token, the site would wait for the sending that was killed.
        """

        def send():
            self.visitor.cookies["csrftoken"] = uuid4().hex
            return self.visitor.post(path, fields)

        return self.until_answered(send)

    def until_answered(self, send, *arguments):
        self.was_cut_off, deadline = False, monotonic() + PATIENCE_SECONDS
        while monotonic() < deadline:
            self.visitor.connection.close()  # on a kept connection, Visitor would resend unseen
            try:
                with suppress(ConnectionRefusedError):
                    return send(*arguments)
            except (ConnectionError, HTTPException):
                self.was_cut_off = True
                self.load.cut_off += 1
            sleep(0.01)
        raise TimeoutError(self.load.site.log)
