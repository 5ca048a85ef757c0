"""Several people on one device: Switch player, and pages that one of them left open."""

import re

import pytest
from django.test import Client

from games.accounts import deletion, services
from games.challenges import services as challenges
from games.lib import time
from games.models import Game, User
from games.rules import MODES
from games.web import sessions
from games.web.kept import kept_sessions
from tests.accounts.test_accounts import sign_in
from tests.accounts.test_device_links import link_of, name_of
from tests.factories import everything_stored, identity, keep, play_on, start
from tests.pages import HTMX, text, url
from tests.visitor import PASSWORD

ENDINGS = {
    "signed out everywhere": services.sign_out_everywhere,
    "new password": lambda user: User.objects.filter(pk=user.pk).update(password="new"),
    "deactivated": lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
    "made staff": lambda user: User.objects.filter(pk=user.pk).update(is_staff=True),
    "deleted": deletion.delete_account,
}


def kept_on(client):
    return list(kept_sessions(client.get("/rules/").wsgi_request))


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_ends_a_sign_in_forgets_a_kept_account(client, ann, bob, ending):
    keep(client, ann, bob)
    assert kept_on(client) == [ann, bob]
    ENDINGS[ending](ann)
    assert kept_on(client) == [bob]
    User.objects.update(is_active=True, is_staff=False)
    assert "has been signed out here" in text(switch(client, ann.pk, follow=True))
    assert name_of(client) == ""


def switch(client, player="", **options):
    return client.post("/accounts/switch/", {"player": player}, **options)


def test_an_evening_on_one_tablet_leaves_each_game_with_its_player(as_guest, guest, ann, bob):
    tablet = as_guest
    assert "Switch player" not in text(tablet.get("/"))
    for user in (ann, bob):
        assert switch(tablet, "new").url == "/accounts/login/"
        sign_in(tablet, user.username)
    assert "Who’s playing? Ann Bob" in text(switch(tablet, follow=True))
    for choice, who in ((ann.pk, ann), ("guest", guest), (bob.pk, bob)):
        switch(tablet, choice)
        game = tablet.post("/games/", {"mode": "daily", "roll": 1}).url
        assert url(Game.objects.of(identity(who)).get()) == game


@pytest.mark.parametrize("signs_in_again", [False, True])
def test_signing_out_forgets_only_that_account(client, ann, bob, signs_in_again):
    keep(client, ann, bob)
    sign_in(client, "Ann") if signs_in_again else switch(client, ann.pk)
    client.post("/accounts/logout/")
    assert kept_on(client) == [bob]


def test_a_kept_account_can_follow_its_own_link(ann, as_ann):
    switch(as_ann)
    assert as_ann.post(link_of(as_ann)).status_code == 302
    assert (name_of(as_ann), kept_on(as_ann)) == ("Ann", [ann])


def test_staff_are_signed_out_by_a_switch(reviewer, client_of):
    client = client_of(reviewer)
    session = client.session.session_key
    assert "switching signs them out" in text(switch(client, follow=True))
    switch(client, "guest")
    assert (kept_on(client), sessions.SessionStore().exists(session)) == ([], False)


def test_only_a_kept_account_can_be_chosen(as_ann, bob):
    switch(as_ann, bob.pk)
    assert name_of(as_ann) == "Ann"


def test_a_switch_is_no_proof_of_who_is_there(ann, as_ann):
    session = as_ann.session
    sessions.note_proof(session, time.now().timestamp())
    session.save()
    for choice in ("guest", ann.pk):
        switch(as_ann, choice)
    assert not sessions.has_fresh_proof(as_ann.session)


HANDOVERS = {
    "switch": lambda tab, ann, bob: switch(tab, bob.pk),
    "switch to the guest": lambda tab, ann, bob: switch(tab, "guest"),
    "sign-out": lambda tab, ann, bob: tab.post("/accounts/logout/"),
    "lapse": lambda tab, ann, bob: (services.sign_out_everywhere(ann), tab.get("/games/")),
    "the guest's switch": lambda tab, ann, bob: switch(tab, bob.pk),
    "the guest's sign-in": lambda tab, ann, bob: tab.post(
        "/accounts/login/", {"login": "Bob", "password": PASSWORD}
    ),
}


def page_left_open(tab):
    """Returns a client that shares the tab's cookies, and the token of the page that it shows."""
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', tab.get("/").text)[1]
    stale = Client(enforce_csrf_checks=True)
    stale.cookies = tab.cookies
    return stale, {"csrfmiddlewaretoken": token, "mode": "daily", "roll": 1}


@pytest.mark.parametrize("how", HANDOVERS)
def test_a_page_left_open_does_not_act_for_the_next_player(ann, bob, as_ann, as_guest, how):
    tab = as_guest if how.startswith("the guest") else as_ann
    keep(tab, bob)
    stale, fields = page_left_open(tab)
    HANDOVERS[how](tab, ann, bob)
    before = everything_stored()
    for path in ("/games/", "/challenges/", "/accounts/link/", "/accounts/listing/"):
        reply = stale.post(path, fields)
        assert (reply.status_code, "was out of date" in text(reply)) == (403, True)
        assert not re.search("Not allowed|Error 403", text(reply))
    assert "Who’s playing?" in text(stale.post("/accounts/switch/", fields, follow=True))
    assert stale.post("/games/", fields, headers=HTMX)["HX-Redirect"] == "/"
    assert everything_stored() == before


@pytest.mark.parametrize("headers", [{}, HTMX])
def test_a_page_whose_sign_in_has_lapsed_does_not_play_for_the_guest(ann, as_ann, headers):
    stale, fields = page_left_open(as_ann)
    services.sign_out_everywhere(ann)
    assert stale.post("/games/", fields, headers=headers).status_code in (302, 403)
    assert not Game.objects.exists()


def test_each_player_has_their_own_last_board_and_dots(client, ann, bob, guest):
    challenge = challenges.on_fresh_dice(guest, MODES["classic"], name="Gran")
    for who in (identity(ann), identity(bob), guest):
        play_on(challenges.enter(who, challenge, name="Gran"))
    start(bob, "traditional")
    keep(client, ann, bob)
    switch(client, ann.pk)
    client.get(url(challenge))
    client.get("/?mode=rush")
    for user, mode, has_dot in ((bob, "traditional", True), (ann, "rush", False)):
        page = switch(client, user.pk, follow=True)
        assert (page.context["mode"].key, "is waiting" in page.text) == (mode, has_dot)


def test_the_last_players_game_says_who_is_playing_and_offers_a_switch(client, ann, bob):
    keep(client, ann, bob)
    switch(client, bob.pk, follow=True)
    page = client.get(url(start(ann, "classic")))
    assert (page.status_code, "sign in" in text(page).lower()) == (404, False)
    assert "Bob is playing now." in text(page)
    assert "/accounts/switch/?next=" in page.text
    assert '<bdi class="who">Bob</bdi>' in page.text
