"""A form names what it showed, and success is said only when something was done."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.test import Client
from django.urls import get_resolver

from games.accounts import services as accounts
from games.challenges import services as challenges
from games.lib import time
from games.models import Challenge, Game, Player
from games.models.challenge import LIFETIME
from games.rules import MODES, daily
from tests.accounts.test_sent_twice import token_on
from tests.clubs.helpers import club_of, roster
from tests.factories import UserFactory, finished, identity
from tests.pages import HTMX, patterns, text, url
from tests.visitor import PASSWORD


def hidden_fields(page):
    return dict(re.findall(r'type="hidden"[^>]* name="(\w+)" value="([^"]*)"', page.text))


def link_called(label, page):
    return unescape(re.search(rf'href="([^"]*)">{label}</a>', page.text)[1])


@pytest.mark.parametrize("opened", ["before midnight", "after midnight"])
def test_a_replay_never_starts_the_next_days_first_attempt(clock, ann, as_ann, opened):
    clock.move_to(daily.next_opens_at(time.now()) - timedelta(minutes=4))
    game = finished(ann, "daily")
    replay = link_called("Replay", as_ann.get(url(game)))
    board = as_ann.get(replay)
    clock.shift(timedelta(minutes=7))
    as_ann.post("/games/", hidden_fields(board if "before" in opened else as_ann.get(replay)))
    assert list(Game.objects.values_list("date", flat=True)) == [game.date] * 2


def test_a_board_left_open_overnight_shows_the_new_daily_before_starting_it(clock, ann, as_ann):
    clock.move_to(daily.next_opens_at(time.now()) - timedelta(minutes=4))
    stale = as_ann.get("/?daily=1")
    assert re.search('Daily is out">First attempt<span data-countdown="240"', stale.text)
    clock.shift(timedelta(minutes=7))
    fresh = as_ann.post("/games/", hidden_fields(stale))
    assert ("26 Dec" in text(fresh), "A new Daily came out" in text(fresh)) == (True, True)
    assert not Game.objects.exists()
    as_ann.post("/games/", hidden_fields(fresh))
    assert Game.objects.get().date == time.today()


@pytest.mark.parametrize(
    ("form", "page"),
    [("/accounts/listing/", "/accounts/"), ("/admin/games/clearance/game/1/", "/admin/?page=2")],
)
def test_a_form_sent_while_signed_out_leads_back_to_its_page(reviewer, client, form, page):
    asked = client.post(form, {"listed": 0}, headers={"Referer": f"http://testserver{page}"})
    assert "nothing changed" in text(client.get(asked.url))
    back = client.post(asked.url, {"login": "Rae", "password": PASSWORD}, follow=True)
    assert (back.status_code, back.wsgi_request.get_full_path()) == (200, page)
    assert not Player.objects.filter(listed=False).exists()


def test_no_route_answers_a_wrong_method_with_an_empty_page(admin_client):
    anything = {"uuid": "00000000-0000-0000-0000-000000000000"}
    paths = [
        "/" + re.sub(r"<(\w+)(:\w+)?>", lambda found: anything.get(found[1], "1"), route)
        for route, _ in patterns(get_resolver())
        if "(?P" not in route and "logout" not in route
    ]
    replies = [admin_client.generic(method, path) for path in paths for method in ("GET", "PUT")]
    refused = [reply for reply in replies if reply.status_code >= 400]
    assert [reply.wsgi_request.path for reply in refused if not reply.content] == []
    assert {reply["Allow"] for reply in refused if reply.status_code == 405} >= {
        "POST",
        "GET, HEAD",
    }


@pytest.mark.parametrize("page", ["/accounts/login/", "/accounts/signup/"])
def test_a_way_in_left_open_while_another_tab_signs_in_goes_on(ann, page):
    tab, fields = Client(enforce_csrf_checks=True), {"login": "Ann", "password": PASSWORD}
    stale, fresh = token_on(tab, page), token_on(tab, "/accounts/login/")
    tab.post("/accounts/login/", fields | {"csrfmiddlewaretoken": fresh})
    reply = tab.post(page, fields | {"csrfmiddlewaretoken": stale, "next": "/stats/"}, follow=True)
    assert (reply.status_code, reply.wsgi_request.path) == (200, "/stats/")
    assert "You’re already signed in as Ann" in text(reply)


def test_leaving_the_boards_again_from_the_first_tab_is_done_again(as_ann):
    first, second = (token_on(as_ann, "/accounts/") for _ in range(2))
    for token, listed in ((first, 0), (second, 1), (first, 0)):
        as_ann.post("/accounts/listing/", {"listed": listed, "csrfmiddlewaretoken": token})
        assert Player.objects.get().listed == listed


def test_signing_in_again_from_the_first_tab_is_done_again(ann, client):
    fields = {"login": "Ann", "password": PASSWORD}
    fields["csrfmiddlewaretoken"] = token_on(client, "/accounts/login/")
    for path in ("login", "logout", "login"):
        client.post(f"/accounts/{path}/", fields if path == "login" else {})
    assert client.get("/accounts/").status_code == 200


def test_the_new_challenge_form_sent_with_other_choices_makes_another(ann, as_ann):
    fields = hidden_fields(as_ann.get("/challenges/")) | {"mode": "classic"}
    changed = fields | {"mode": "traditional", "club": club_of(ann).uuid}
    first, second, *repeats = (
        as_ann.post("/challenges/", each).url for each in [fields, changed] * 2
    )
    assert repeats == [first, second]
    made = Challenge.objects.order_by("pk").values_list("mode", "club__name")
    assert list(made) == [("classic", None), ("traditional", "Family")]
    as_ann.post(f"{first}close/")
    assert as_ann.post("/challenges/", fields).url not in repeats


def choice_of(name, page):
    return unescape(re.search(rf'<option value="([^"]*)">{name}</option>', page.text)[1])


@pytest.mark.parametrize(
    ("tool", "said", "left"),
    [
        ("remove", "Rob has been removed", ["Ann*", "Bob"]),
        ("hand-over", "Rob is now the host", ["Ann", "Rob*", "Bob"]),
    ],
)
def test_a_hosts_form_means_the_member_it_showed(ann, as_ann, bob, tool, said, left):
    cy = UserFactory()
    form = url(club := club_of(ann, bob, cy), f"{tool}/")
    chosen = choice_of("Bob", as_ann.get(form))
    accounts.rename(bob, "Rob")
    accounts.rename(cy, "Bob")
    assert said in text(as_ann.post(form, {"member": chosen}, follow=True))
    assert roster(club) == left


def test_a_host_is_not_told_that_something_was_done_when_it_was_not(clock, ann, as_ann, bob):
    club = club_of(ann, bob)
    for tool, fields, said, unsaid in [
        ("remove", {"member": "Rob"}, "Nobody called Rob is in this club", "has been removed"),
        ("remove", {"member": "999:Bob"}, "Nobody called Bob is in this club", "has been removed"),
        ("renew", {"invite": "old"}, "already been changed", "has a new link"),
        ("put-back", {"member": "Bob", "date": time.today()}, "wasn’t excluded", "counts again"),
    ]:
        page = text(as_ann.post(url(club, f"{tool}/"), fields, follow=True))
        assert (said in page, unsaid in page) == (True, False), tool
    assert roster(club) == ["Ann*", "Bob"]


def test_leaving_a_club_while_signed_out_says_that_nothing_changed(ann, client):
    reply = client.post(url(club_of(ann), "leave/"), {"asked": 1}, follow=True)
    assert "You weren’t signed in, so nothing changed" in text(reply)


@pytest.mark.parametrize("how", ["closed", "expired"])
def test_the_next_move_says_that_the_challenge_has_closed(clock, ann, as_ann, how):
    challenge = challenges.on_fresh_dice(identity(ann), MODES["classic"])
    entry = challenges.enter(identity(ann), challenge)
    assert 'data-then="The challenge has closed' in as_ann.get(url(entry)).text
    assert "has closed" not in text(as_ann.post(url(entry, "roll/"), {"step": 0}, headers=HTMX))
    challenges.close(identity(ann), challenge) if how == "closed" else clock.shift(LIFETIME)
    assert "has closed" in text(as_ann.post(url(entry, "roll/"), {"step": 1}, headers=HTMX))
