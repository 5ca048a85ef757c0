"""Loads a release's database into an empty site, upgrades it, and reports what then happens.

`test_database.py` runs this in a process of its own, with the real settings.
"""

import json
import re
import sqlite3
import sys
from datetime import datetime, timedelta
from pathlib import Path

import django
import time_machine

django.setup()

from django.conf import settings
from django.db import connection, transaction

from config import preparation, restoring
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Challenge, User
from games.moderation.evidence import unweighed_count
from games.stats import services as stats_services
from tests.releases.browser import PASSWORD, Browser, reply_to, site_at
from tests.releases.provider import sign_on
from tests.releases.shown import shown


def load(dump):
    released = sqlite3.connect(":memory:")
    released.executescript(dump)
    if connection.vendor == "sqlite":
        released.backup(sqlite3.connect(settings.DATABASES["default"]["NAME"]))
    else:
        with transaction.atomic():
            restoring.copy_to_postgres(released)


def play_to_the_end(browser, game, clock):
    record = browser.record(game)
    is_timed = record["seconds_left"] is not None
    if is_timed:
        browser.move(game, "resume")
    browser.move(game, "roll", hold=record["held"])
    if is_timed:
        browser.move(game, "bank")
        clock.shift(timedelta(seconds=record["seconds_left"]))
    else:
        browser.finish_card(game)
    return {"before": record, "after": browser.record(game)}


def look_of(browser):
    page = browser.read("/rules/")
    dark = re.search(r'<link [^>]*dark\.css"[^>]*>', page)
    theme = "light" if not dark else "device" if "prefers-color-scheme" in dark[0] else "dark"
    return {"language": re.search('<html lang="([^"]+)"', page)[1].lower(), "theme": theme}


def follow(links):
    browser = Browser()
    browser.read(links["live"])
    browser.post(links["live"])
    return {
        "live": browser.player,
        "linked": Browser(links["linked"]).player,
        "used": Browser().get(links["used"]).status_code,
    }


def switch_to(name, cookies):
    tablet = Browser(cookies)
    tablet.post("/accounts/switch/", player=User.objects.get(username=name).pk)
    return tablet.player


def signed_on(subject):
    browser = Browser()
    sign_on(browser, subject)
    return browser.player


def finish_signing_on(newcomer):
    Browser(newcomer["cookies"]).post(newcomer["page"], username="Noor")
    return signed_on(newcomer["subject"])["account"]


def reset_password(name, link):
    """Returns who a browser is once it has signed in with the new password."""
    browser, other, password = Browser(), Browser(), "six dice in a cup"
    opened = browser.get(link)
    assert opened.status_code == 302, "the link to reset a password has stopped working"
    browser.post(opened["Location"], password1=password, password2=password)
    other.post("/accounts/login/", login=name, password=password)
    return other.player


def come_back(known):
    """Uses whatever the release handed out. Older releases recorded less."""

    def each(field):
        return known.get(field, {}).items()

    challenges = Challenge.objects.count()
    report = {
        "forms": {name: reply_to(form) for name, form in each("forms")},
        "new_challenges": Challenge.objects.count() - challenges,
        "looks": {name: look_of(Browser(known["cookies"][name])) for name, _ in each("looks")},
        "links": {name: follow(links) for name, links in each("links")},
        "kept": {name: switch_to(name, cookies) for name, cookies in each("kept")},
        "sign_ons": {name: signed_on(subject) for name, subject in each("sign_ons")},
        "reset_links": {name: reset_password(name, link) for name, link in each("reset_links")},
    }
    if "signed_out" in known:
        report["signed_out"] = Browser(known["signed_out"]).account
    if "newcomer" in known:
        report["newcomer"] = finish_signing_on(known["newcomer"])
    return report


def faults():
    return list(map(str, run_audit().faults))


def upgrade(folder):
    known = json.loads((folder / "visitors.json").read_text())
    with site_at(datetime.fromisoformat(known["now"])) as clock:
        load((folder / "database.sql").read_text("utf-8"))
        preparation.migrate()
        report = {"vendor": connection.vendor, "faults": faults()}
        report["accounts"] = {name: Browser(own).account for name, own in known["cookies"].items()}
        # Without them, an older release's feats are left for the chores to fill in.
        has_overviews = "Ann: overview" in json.loads((folder / "shown.json").read_text())
        report["shown"] = shown(known, overviews=has_overviews)
        report |= come_back(known)  # before play moves the clock

        open_games = [(Browser(keeps_cookies=False), known["token_game"])]
        for name, games in known["open_games"].items():
            open_games += [(Browser(known["cookies"][name]), game) for game in games]
        report["played"] = [play_to_the_end(*each, clock) for each in open_games]

        report["had_unchecked_games"] = stats_services.has_games_without_feats()
        report["unweighed"] = unweighed_count()
        report["chore_steps"] = sum(1 for chore in chores.waiting() for _ in chore.steps())
        browser = Browser()
        browser.post("/accounts/login/", login="ZOË", password=PASSWORD)
        report["trophies"] = browser.get("/stats/overview.json").json()["trophies"]
        report["games"] = json.loads(browser.get("/history/export.json").getvalue())["games"]
        report["new_game"] = browser.record(browser.start("classic", roll=1))
        report["faults_after_play"] = faults()
        for days in (29, 31):
            with time_machine.travel(datetime.fromisoformat(known["now"]) + timedelta(days=days)):
                browsers = {name: Browser(own) for name, own in known["cookies"].items()}
                report[f"day_{days}"] = [name for name, each in browsers.items() if each.account]
        return report


if __name__ == "__main__":
    print(json.dumps(upgrade(Path(sys.argv[1]))))
