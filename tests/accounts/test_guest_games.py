"""Whose a browser's games as a guest are: the question at a sign-in, and each browser's key."""

from datetime import timedelta
from random import Random

import pytest
from django.test import Client

from games.maintenance.audit import run_audit
from games.models import Game, Player, User
from games.web import visitors
from tests.accounts.test_accounts import sign_in, sign_up
from tests.accounts.test_device_links import guest_in, link_of, name_of
from tests.factories import UserFactory, finished, start
from tests.pages import HTMX, count_queries, exported, text, url
from tests.visitor import PASSWORD

ASK, OFFER = "/accounts/guest-games/", "Was it you?"


def games_in(client):
    return {f"/games/{each['id']}/" for each in exported(client)["games"]}


def play(client, mode="classic", **fields):
    return client.post("/games/", {"mode": mode, "roll": 1, **fields}).url


def test_a_childs_roll_does_not_displace_a_parents_daily(clock, ann, guest, as_guest):
    childs = start(guest, "daily", roll=True)
    clock.shift(60)
    parents = finished(ann, "daily")
    fields = {"login": "Ann", "password": PASSWORD, "next": "/stats/"}
    page = as_guest.post("/accounts/login/", fields, follow=True)
    assert "Daily Not finished" in text(page)
    assert OFFER in text(as_guest.get("/history/"))
    assert as_guest.post(ASK, {"mine": 0, "next": page.context["next"]}).url == "/stats/"
    assert OFFER not in text(as_guest.get("/history/"))
    assert Game.objects.get(player__user=ann, is_replay=False) == parents
    as_guest.post("/accounts/logout/")
    assert games_in(as_guest) == {url(childs)}


def test_the_admins_sign_in_asks_too(reviewer, guest, as_guest):
    start(guest)
    form = as_guest.get("/admin/", follow=True).wsgi_request.get_full_path()
    page = as_guest.post(form, {"login": "Rae", "password": PASSWORD}, follow=True)
    assert ("Did you play this?" in text(page), page.context["next"]) == (True, "/admin/")


@pytest.mark.parametrize("leaves", [False, True])
def test_a_sign_up_brings_the_games_unless_it_leaves_them(guest, as_guest, leaves):
    game = start(guest)
    assert "We’ll add your guest game." in text(as_guest.get("/accounts/signup/"))
    fields = {"username": "Cy", "password1": PASSWORD} | ({"leave_games": 1} if leaves else {})
    assert as_guest.post("/accounts/signup/", fields).url == "/"
    assert games_in(as_guest) == (set() if leaves else {url(game)})
    assert OFFER not in text(as_guest.get("/history/"))


@pytest.mark.parametrize("names_them", [False, True])
def test_yes_moves_only_the_games_that_were_shown(ann, guest, as_guest, names_them):
    start(guest)
    sign_in(as_guest, "Ann")
    fields = {"mine": 1} | ({"shown": as_guest.get(ASK).context["shown"]} if names_them else {})
    start(guest, "rush")
    for _ in range(2):
        again = as_guest.post(ASK, fields)
        assert (again.status_code, games_in(as_guest)) == (409, set())
    for _ in range(2):
        assert as_guest.post(ASK, {"mine": 1, "shown": again.context["shown"]}).status_code == 302
        assert len(games_in(as_guest)) == 2


def test_yes_counts_only_for_the_account_that_was_asked(ann, bob, guest, as_guest):
    start(guest)
    sign_in(as_guest, "Ann")
    shown = as_guest.get(ASK).context["shown"]
    as_guest.post("/accounts/logout/")
    sign_in(as_guest, "Bob")
    assert as_guest.post(ASK, {"mine": 1, "shown": shown}).status_code == 409
    assert games_in(as_guest) == set()


@pytest.mark.parametrize("shares_an_old_key", [False, True])
@pytest.mark.parametrize("first", ["page", "move", "start"])
def test_a_library_computer_is_told_where_the_games_went_and_starts_afresh(
    guest, as_guest, shares_an_old_key, first
):
    phone, game = as_guest, start(guest)
    _, library = guest_in("a-guest" if shares_an_old_key else "another")
    library.post(link_of(phone))
    sign_up(phone, "Cy")
    phone.post("/accounts/logout/everywhere/")
    if first == "page":
        assert library.get(url(game)).url == f"/accounts/login/?next={url(game)}"
    elif first == "move":
        reply = library.post(url(game, "roll/"), {"step": 0}, headers=HTMX)
        assert reply["HX-Redirect"].startswith("/accounts/login/")
    strangers = play(library, "daily")
    assert "moved to Cy’s account" in text(library.get("/rules/"))
    assert (games_in(library), games_in(phone)) == ({strangers}, set())
    assert Game.objects.get(player__user__isnull=False) == game


def test_three_linked_browsers_keep_their_own_keys_and_each_is_renewed(clock, db):
    browsers = first, second, third = [Client() for _ in range(3)]
    games = {
        play(each, mode) for each, mode in zip(browsers, ("classic", "daily", "rush"), strict=True)
    }
    second.post(link_of(first))
    second.post(link_of(third))
    clock.shift(timedelta(days=300))
    assert [games_in(each) for each in browsers] == [games] * 3
    assert len({each.get("/rules/").cookies[visitors.GUEST_COOKIE].value for each in browsers}) == 3
    assert str(Player.objects.get().last_seen) == "2027-10-21"


def test_a_linked_browsers_move_takes_no_more_queries(guest, as_guest, client):
    game = start(guest, roll=True)
    client.post(link_of(as_guest))
    for step, browser in enumerate((as_guest, client), start=1):
        move = {"path": url(game, "roll/"), "data": {"step": step}, "headers": HTMX}
        assert count_queries(lambda b=browser, move=move: b.post(**move)) == 3


def test_a_link_opens_the_game_that_was_being_played(clock, guest, as_guest, client):
    game, _ = start(guest, roll=True), start(guest, "traditional", roll=True)
    clock.shift(5)
    assert "Continue on another device" in text(as_guest.get(url(game)))
    client.get("/?mode=rush")
    link = link_of(as_guest)
    assert client.post(link).url == url(game)
    used = text(client.get(link))
    assert ("Make a link" in used, "Error 404" in used) == (True, False)


@pytest.mark.parametrize("seed", range(3))
def test_in_any_mix_each_game_is_seen_only_by_those_who_played_or_accepted_it(clock, db, seed):
    random, browsers = Random(seed), [Client() for _ in range(3)]
    users = [UserFactory() for _ in range(3)]
    accounts = {user.username: set() for user in users}
    guests = {browser: set() for browser in browsers}  # linked browsers share one set

    def own(browser):
        return accounts.get(name_of(browser), guests[browser])

    def merge(games, into, *, keys_end):
        into |= games
        for browser in [each for each in browsers if guests[each] is games]:
            guests[browser] = set() if keys_end else into

    for _ in range(25):
        (here, there), user = random.sample(browsers, 2), random.choice(users)
        name, step = name_of(here), random.choice(["play", "link", "arrive", "switch", "delete"])
        if step == "play" or not own(here):
            own(here).add(play(here, random.choice(["classic", "traditional", "daily"])))
        elif step == "link" and not name_of(there):
            here.post(link_of(there))
            pair = (guests[there], own(here)) if name else (guests[here], guests[there])
            merge(*pair, keys_end=bool(name))
        elif step == "arrive" and not name and user.username in accounts:
            sign_in(here, user.username)
            here.post(ASK, {"mine": (mine := random.choice([0, 1]))})
            if mine:
                merge(guests[here], own(here), keys_end=True)
        elif step == "delete" and name:
            here.post("/accounts/delete/", {"password": PASSWORD})
            del accounts[name]
        else:
            here.post("/accounts/switch/", {"player": random.choice(["guest", user.pk])})
        assert [games_in(each) for each in browsers] == [own(each) for each in browsers]
    for user in User.objects.all():
        assert set(map(url, Game.objects.filter(player__user=user))) == accounts[user.username]
    assert run_audit().faults == []
