"""A visitor to whichever version of the site is loaded, who sends what its forms would."""

import json
import re
from contextlib import contextmanager

import time_machine
from django.conf import settings
from django.test import Client, override_settings

from games.rules import CARDS

PASSWORD = "five dice in a cup"
ORIGIN = "http://localhost"


@contextmanager
def site_at(moment):
    """Stops the clock, and lets pages be drawn with no static files collected."""
    storage = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    with (
        override_settings(STORAGES={"staticfiles": storage}),
        time_machine.travel(moment, tick=False) as clock,
    ):
        yield clock


def route(game, name):
    """A game's address may end in its token."""
    path, mark, query = game.partition("?")
    return f"{path}{name}{mark}{query}"


def reply_to(form):
    """Sends a form with the cookies that its browser had when it was drawn."""
    browser = Browser(form["cookies"])
    response = browser.send(form["address"], form["fields"])
    return {
        "status": response.status_code,
        "location": response.get("Location"),
        "session": browser.cookies.get(settings.SESSION_COOKIE_NAME),
        "account": browser.account,
    }


class Browser:
    def __init__(self, cookies=(), *, keeps_cookies=True):
        self.client = Client(enforce_csrf_checks=True, headers={"Host": "localhost"})
        self.client.cookies.load(dict(cookies))
        self.keeps_cookies = keeps_cookies

    @property
    def cookies(self):
        return {name: each.value for name, each in self.client.cookies.items() if each.value}

    @property
    def account(self):
        """The name of the account that it is signed in to, or None."""
        response = self.get("/accounts/")
        return response.wsgi_request.user.username if response.status_code == 200 else None

    @property
    def player(self):
        """Who the site takes it for. A guest can be told only by their games."""
        games = self.json("/history/export.json")["games"]
        return {"account": self.account, "games": [game["id"] for game in games]}

    def get(self, address):
        return self.client.get(address)

    def read(self, address):
        response = self.get(address)
        assert response.status_code == 200, f"{address} gave {response.status_code}"
        return response.getvalue().decode()

    def json(self, address):
        return json.loads(self.read(address))

    def form(self, address, **filled_in):
        """The form that a page sends to its own address, with its hidden fields as drawn."""
        forms = re.findall("<form([^>]*)>(.*?)</form>", self.read(address), re.DOTALL)
        own = f'action="{address}"'
        [form] = [inside for tag, inside in forms if own in tag or "action=" not in tag]
        hidden = dict(re.findall('<input type="hidden" name="([^"]+)" value="([^"]*)"', form))
        return {"address": address, "fields": hidden | filled_in, "cookies": self.cookies}

    def send(self, address, fields):
        return self.client.post(address, fields, headers={"Origin": ORIGIN})

    def post(self, address, expect=302, **fields):
        return self.submit(address, expect, **fields).get("Location")

    def submit(self, address, expect, **fields):
        if self.keeps_cookies:
            if "csrftoken" not in self.cookies:
                self.get("/accounts/login/")
            fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        else:
            self.client.cookies.clear()
        response = self.send(address, fields)
        assert response.status_code == expect, f"{address} gave {response.status_code}"
        return response

    def start(self, mode, **fields):
        return self.post("/games/", mode=mode, **fields)

    def record(self, game):
        return self.json(route(game, "record.json"))

    def move(self, game, kind, **fields):
        step = self.record(game)["step"]
        expect = 204 if kind == "hold" else 302
        self.post(route(game, f"{kind}/"), expect, step=step, confirm=1, **fields)

    def finish_card(self, game):
        """Scores each roll in the first category that the seat has open."""
        record = self.record(game)
        step, seats = record["step"], len(record["seats"])
        categories = [each.key for each in CARDS[record["card"]].categories]
        scored = [turn for turn in record["turns"] if turn["category"]]
        has_rolled = len(scored) < len(record["turns"])
        used = {(turn["seat"], turn["category"]) for turn in scored}
        for turn in range(len(scored), len(categories) * seats):
            category = next(key for key in categories if (turn % seats, key) not in used)
            used.add((turn % seats, category))
            for kind in ["score"] if has_rolled else ["roll", "score"]:
                self.post(route(game, f"{kind}/"), step=step, category=category, confirm=1)
                step += 1
            has_rolled = False
