"""Uses a new site for three days, then saves its database, its visitors and what they see.

`record.py` runs this on a release's code. Add to it whatever a new release can store.
"""

import json
import os
import re
import sqlite3
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django

from tests.releases import provider

os.environ.update(provider.SETTINGS)
django.setup()

from django.conf import settings
from django.contrib.auth.models import Group
from django.core import mail
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import override_settings

from games.coach import queries as coach_queries
from games.core.log import state_of
from games.lib import time
from games.models import Clearance, Exercise, Game, Identity, NewName, Removal, User
from games.rules import Action, Kind, Status
from games.solver import rehearsal
from games.solver.drills import Scene
from tests.releases.browser import PASSWORD, Browser, reply_to, route, site_at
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
    browser.finish_card(game)
    return game


def share_a_table(owner, claimant):
    """Leaves a game with a chosen seat, a claimed one, and a link that is still open."""
    game = play(owner, "party", name=["Bob", "Gran", "Me"], card="traditional", own_seat=2)
    for seat in (0, 1):
        owner.post(route(game, f"seats/{seat}/link/"))
    claimant.post(row_of(game).claims.get(seat=0).get_absolute_url())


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
        mistake = coach_queries.unsolved(Identity(User.objects.get(username=name).pk)).first()
        puzzle = coach_queries.puzzle_for(mistake)
        decision = puzzle.decision
        action = (decision.position.best if is_right else decision.chosen).action
        browser.post(f"/practice/{mistake.pk}/", 200, step=puzzle.state.step, **fields_of(action))


def fields_of(action):
    return {"category": action.category} if action.category else {"hold": action.held}


def begin_a_set(browser, **fields):
    """Answers its first position rightly and its second wrongly, and skips its third."""
    practice_set = browser.post("/practice/sets/", **fields)
    exercises = Exercise.objects.filter(practice_set__uuid=practice_set.split("/")[3])
    for exercise, option in zip(exercises, (0, -1), strict=False):
        scene = Scene.from_code(exercise.scene)
        answer = fields_of(scene.position.options[option].action)
        browser.post(exercise.get_absolute_url(), step=scene.state.step, **answer)
    browser.post(f"{practice_set}3/", skip=1)


def rehearse(browser):
    """Plays today's Daily as one who knows its dice, which gets the game flagged."""
    game, choose = browser.start("daily"), rehearsal.blatant(time.today())
    while (state := state_of(row_of(game))).logged_status is Status.PLAYING:
        action = choose(state) if state.rolls else Action(Kind.ROLL)
        browser.move(game, action.kind, **fields_of(action))
    return game


def enter(browser, challenge, hold, **fields):
    game = browser.post(f"{challenge}play/", roll=1, **fields)
    browser.move(game, "roll", hold=hold)
    return game


def meet_in_a_club(host, *members):
    club = host.post("/clubs/", name="Sunday & Co")
    for member in members:
        member.post(host.json(f"{club}club.json")["invite"])
    return club


def meet_in_challenges(ann, bob, zoe, guest, club):
    """Leaves one closed, with a rematch, and two open. Returns the entry that is still in play."""
    closed = ann.post("/challenges/", game=row_of(play(ann, "traditional")).uuid)
    bob.finish_card(enter(bob, closed, [2]))
    guest.finish_card(enter(guest, closed, [0, 4], name="Gran"))
    late = enter(zoe, closed, [3])
    ann.post(f"{closed}close/")
    zoe.finish_card(late)
    bob.post("/challenges/", rematch=closed.split("/")[2])
    guest.post("/challenges/", mode="classic", name="Gran")

    of_the_club = ann.post("/challenges/", mode="classic", club=club.split("/")[2])
    ann.finish_card(enter(ann, of_the_club, [1]))
    ann.read(closed)  # her cookie now holds the results that she has seen
    in_play = enter(zoe, of_the_club, [0, 3])
    zoe.move(in_play, "hold", hold=[0, 2, 3])

    former = meet_in_a_club(bob, ann, zoe)  # of which only the Rivals record is left
    in_former = bob.post("/challenges/", mode="classic", club=former.split("/")[2])
    for browser in (ann, bob):
        browser.finish_card(enter(browser, in_former, [2]))
    bob.post(f"{former}remove/", member="Ann")
    bob.post(f"{former}delete/")
    return in_play


def link_from(browser):
    return re.search("/continue/[^/]+/", browser.submit("/accounts/link/", 200).text)[0]


def link_devices(browsers):
    """Each makes a link that another browser uses, and one that is left unused."""
    links = {}
    for name, browser in browsers.items():
        other, used = Browser(), link_from(browser)
        other.post(used)
        assert other.player == browser.player
        links[name] = {"live": link_from(browser), "used": used, "linked": other.cookies}
    return links


def come_by_sign_on(name, subject):
    browser = Browser()
    browser.post(provider.sign_on(browser, subject), username=name)
    assert not User.objects.get(username=name).has_usable_password()
    return browser


def sign_out_everywhere(browser, name):
    """Then signs in again. Returns the cookies of another browser, which is left signed out."""
    other = Browser()
    other.post("/accounts/login/", login=name, password=PASSWORD)
    browser.post("/accounts/logout/everywhere/")
    browser.post("/accounts/login/", login=name, password=PASSWORD)
    return other.cookies


def keep_on_a_tablet(name):
    """Returns the cookies of a browser that keeps the account, and is left to its guest."""
    tablet = Browser()
    tablet.post("/accounts/login/", login=name, password=PASSWORD)
    tablet.post("/accounts/switch/", player="guest")
    return {name: tablet.cookies}


def choose_looks(browsers):
    looks = {
        "Bob": {"language": "es", "theme": "device"},
        "Zoë": {"language": "de", "theme": "dark"},
        "Eve": {"language": "pt-br", "theme": "light"},
        "guest": {"language": "ko", "theme": "dark"},
    }
    for name, look in looks.items():
        for choice, value in look.items():
            browsers[name].post(f"/{choice}/", **{choice: value})
    return looks


def ask_for_a_reset(email):
    backend = "django.core.mail.backends.locmem.EmailBackend"
    with override_settings(CAN_SEND_EMAIL=True, EMAIL_BACKEND=backend):
        Browser().post("/accounts/password/reset/", email=email)
    return re.search(r"/accounts/password/reset/key/\S+", mail.outbox[-1].body)[0]


def send_forms(maker):
    """Sends, once each, the forms whose second sending must get the first one's reply."""
    challenge = maker.form("/challenges/", mode="classic")
    forms = {
        "challenge": challenge,
        # Its id is taken by now, so this one's challenge gets a salted hash of it.
        "challenge on the other card": challenge
        | {"fields": challenge["fields"] | {"mode": "traditional"}},
        # Its reply stays in the cache for a minute, which a later release must not trip over.
        "sign-up": Browser().form("/accounts/signup/", username="Tom", password1=PASSWORD),
    }
    sent = {name: form | {"reply": reply_to(form)} for name, form in forms.items()}
    assert {form["reply"]["status"] for form in sent.values()} == {302}
    assert len({form["reply"]["location"] for form in sent.values()}) == len(sent)
    return sent


def use_the_site(clock):
    ann, bob = sign_up("Ann", email="ann@example.com"), sign_up("Bob")
    zoe, rae, guest = sign_up("Zoë"), sign_up("Rae"), Browser()
    User.objects.filter(username="Rae").update(is_staff=True)
    Group.objects.get(name="Daily reviewers").user_set.add(User.objects.get(username="Rae"))
    mary = sign_up("Mary O’Neil")
    club = meet_in_a_club(ann, bob, zoe, mary)
    rae.post("/admin/names/seen/", name=NewName.objects.earliest("pk").pk)

    for mode, options in [
        ("classic", {}),
        ("traditional", {"hint": True}),
        ("two_player", {"name": ["Ann", "=Renée's"]}),
        ("party", {"name": ["Ann", "", "Gran"], "card": "classic"}),
        ("daily", {}),
        ("daily", {"hold": [2, 3, 4]}),
    ]:
        play(ann, mode, **options)
        clock.shift(timedelta(minutes=7, milliseconds=89))
    share_a_table(ann, bob)
    rush(ann, clock)
    practise(ann, "Ann")
    begin_a_set(ann)
    begin_a_set(guest, card="traditional", habit="low_faces")
    ann.read("/improve/")  # which files her costs by habit
    rae.post(f"/admin/games/clearance/game/{row_of(rehearse(mary)).pk}/")
    ann.post(f"{club}set-aside/", member="Mary O’Neil", date=time.today(), reason="A trial run")
    removed, restored = play(bob, "daily", hold=[4]), play(zoe, "daily", hold=[1])
    for game, reason in ((removed, "Rehearsed as a guest"), (restored, "Taken off in error")):
        rae.post(f"/admin/games/game/{row_of(game).pk}/remove/", reason=reason)
    rae.post(f"/admin/games/removal/{Removal.objects.latest('pk').pk}/undo/", reason="It was luck")
    # Signing in two days later makes this Daily a replay, and too late to rank.
    bobs_phone = Browser()
    play(bobs_phone, "daily", hold=[3])

    clock.shift(timedelta(days=2))
    bobs_phone.post("/accounts/login/", login="bob", password=PASSWORD)
    bobs_phone.post("/accounts/guest-games/", mine=1)
    for browser, hold in ((ann, [0]), (bob, [1, 2]), (guest, [4])):
        play(browser, "daily", hold=hold)
    rae.post(f"/admin/games/player/{row_of(removed).player_id}/hide/", reason="Two accounts")
    rae.post("/accounts/listing/", listed=0)
    rae.post(f"/admin/games/clearance/game/{row_of(rehearse(mary)).pk}/")
    rae.post(f"/admin/games/clearance/{Clearance.objects.latest('pk').pk}/undo/")
    entry = meet_in_challenges(ann, bob, zoe, guest, club)
    for browser, game in ((zoe, restored), (guest, play(guest, "classic"))):
        browser.post(route(game, "share/"))

    sam, eve = come_by_sign_on("Sam", "subject-of-sam"), sign_up("Eve")
    pat, newcomer = sign_up("Pat", email="pat@example.com"), Browser()
    for browser in (sam, eve, pat):
        play(browser, "classic")
    export = ContentFile(ann.read("/history/export.json").encode(), "yacht-history.json")
    sam.post("/history/import/", file=export)
    rude = row_of(play(sign_up("Rude"), "classic")).player_id
    rae.post(f"/admin/games/player/{rude}/new_name/", name="Rude", reason="It is rude")
    signed_out = sign_out_everywhere(eve, "Eve")
    naming_page = provider.sign_on(newcomer, "subject-of-a-newcomer")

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
        "Zoë": [leave_open(zoe, "daily"), entry],
        "Mary O’Neil": [leave_open(mary, "party", name=["Mary", "Tom", "", "Li"], card="classic")],
        "guest": [leave_open(guest, "traditional")],
    }
    token_game = leave_open(Browser(keeps_cookies=False), "classic")
    links = link_devices({"Ann": ann, "Eve": eve, "guest": guest})
    reset_link = ask_for_a_reset("pat@example.com")
    clock.shift(timedelta(minutes=5))
    forms = send_forms(eve)
    browsers = {"Ann": ann, "Bob": bobs_phone, "Zoë": zoe, "Rae": rae, "guest": guest}
    browsers |= {"Mary O’Neil": mary, "Sam": sam, "Eve": eve, "Pat": pat}
    looks = choose_looks(browsers)
    return {
        "now": time.now().isoformat(),
        "secret_key": settings.SECRET_KEY,
        "cookies": {name: browser.cookies for name, browser in browsers.items()},
        "open_games": open_games,
        "token_game": token_game,
        "settings": provider.SETTINGS,
        "signed_out": signed_out,
        "looks": looks,
        "links": links,
        "kept": keep_on_a_tablet("Ann"),
        "sign_ons": {"Sam": "subject-of-sam"},
        "newcomer": {
            "cookies": newcomer.cookies,
            "page": naming_page,
            "subject": "subject-of-a-newcomer",
        },
        "reset_links": {"Pat": reset_link},
        "forms": forms,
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
