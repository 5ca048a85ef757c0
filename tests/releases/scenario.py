"""Uses a new site for three days, then saves its database, its visitors and what they see.

`record.py` runs this on a release's code. Add to it whatever a new release can store.
"""

import json
import sqlite3
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django

django.setup()

from django.conf import settings
from django.contrib.auth.models import Group
from django.core.management import call_command

from games import time
from games.models import Game, Identity, Removal, User
from games.queries import practice
from games.rules import MODES
from tests.releases.browser import PASSWORD, Browser, site_at
from tests.releases.shown import shown

FIRST_DAY = datetime(2026, 12, 23, 12, tzinfo=UTC)


def sign_up(name, **fields):
    browser = Browser()
    browser.post("/accounts/signup/", username=name, password1=PASSWORD, **fields)
    return browser


def play(browser, mode, *, hold=(0, 1), hint=False, **fields):
    game = browser.start(mode, roll=1, **fields)
    if hint:
        browser.move(game, "hint")
    browser.move(game, "roll", hold=hold)
    browser.finish_card(game, [each.key for each in MODES[mode].categories])
    return game


def leave_open(browser, mode, **fields):
    game = browser.start(mode, roll=1, **fields)
    browser.move(game, "roll", hold=[0, 3])
    browser.move(game, "hold", hold=[0, 2, 3])
    return game


def rush(browser, clock):
    game = browser.start("rush")
    for kind in ("roll", "bank", "pause", "resume", "roll", "roll", "bank", "roll"):
        clock.shift(timedelta(milliseconds=1234))
        browser.move(game, kind)
    return game


def row_of(game):
    return Game.objects.get(uuid=game.split("/")[2])


def practise(browser, name):
    """Solves one position, and misses another."""
    for is_right in (True, False):
        mistake = practice.unsolved(Identity(User.objects.get(username=name).pk)).first()
        puzzle = practice.puzzle_for(mistake)
        decision = puzzle.decision
        action = (decision.position.best if is_right else decision.chosen).action
        fields = {"category": action.category} if action.category else {"hold": action.held}
        browser.post(f"/practice/{mistake.pk}/", 200, step=puzzle.state.step, **fields)


def use_the_site(clock):
    ann, bob = sign_up("Ann", email="ann@example.com"), sign_up("Bob")
    zoe, rae, guest = sign_up("Zoë"), sign_up("Rae"), Browser()
    User.objects.filter(username="Rae").update(is_staff=True)
    Group.objects.get(name="Daily reviewers").user_set.add(User.objects.get(username="Rae"))

    for mode, options in [
        ("classic", {}),
        ("traditional", {"hint": True}),
        ("two_player", {"name": ["Ann", "=Renée's"]}),
        ("daily", {}),
        ("daily", {"hold": [2, 3, 4]}),
    ]:
        play(ann, mode, **options)
        clock.shift(timedelta(minutes=7, milliseconds=89))
    rush(ann, clock)
    practise(ann, "Ann")
    removed, restored = play(bob, "daily", hold=[4]), play(zoe, "daily", hold=[1])
    for game, reason in ((removed, "Rehearsed as a guest"), (restored, "Taken off in error")):
        rae.post(f"/admin/games/game/{row_of(game).pk}/remove/", reason=reason)
    rae.post(f"/admin/games/removal/{Removal.objects.latest('pk').pk}/undo/", reason="It was luck")
    # Signing in two days later makes this Daily a replay, and too late to rank.
    bobs_phone = Browser()
    play(bobs_phone, "daily", hold=[3])

    clock.shift(timedelta(days=2))
    bobs_phone.post("/accounts/login/", login="bob", password=PASSWORD)
    for browser, hold in ((ann, [0]), (bob, [1, 2]), (guest, [4])):
        play(browser, "daily", hold=hold)
    rae.post(f"/admin/games/player/{row_of(removed).player_id}/hide/", reason="Two accounts")
    rae.post("/accounts/listing/", listed=0)

    abandoned = row_of(leave_open(ann, "classic"))
    paused = rush(ann, clock)
    ann.move(paused, "hold", hold=[1])
    ann.move(paused, "pause")
    open_games = {
        "Ann": [
            leave_open(ann, "classic", replace=abandoned.uuid, confirm=1),
            leave_open(ann, "two_player"),
            paused,
        ],
        "Zoë": [leave_open(zoe, "daily")],
        "guest": [leave_open(guest, "traditional")],
    }
    token_game = leave_open(Browser(keeps_cookies=False), "classic")
    clock.shift(timedelta(minutes=5))
    browsers = {"Ann": ann, "Bob": bobs_phone, "Zoë": zoe, "Rae": rae, "guest": guest}
    return {
        "now": time.now().isoformat(),
        "secret_key": settings.SECRET_KEY,
        "cookies": {name: browser.cookies for name, browser in browsers.items()},
        "open_games": open_games,
        "token_game": token_game,
    }


def save(folder):
    with site_at(FIRST_DAY) as clock:
        call_command("migrate", verbosity=0)
        known = use_the_site(clock)
        dump = sqlite3.connect(settings.DATABASES["default"]["NAME"]).iterdump()
        (folder / "database.sql").write_text("\n".join(dump) + "\n", "utf-8")
        (folder / "visitors.json").write_text(json.dumps(known, indent=1) + "\n")
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in shown(known).items()]
        (folder / "shown.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    save(Path(sys.argv[1]))
