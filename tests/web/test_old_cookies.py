"""Sites on one host share a browser's cookies, and earlier releases used names that clash."""

import pytest
from django.conf import settings
from django.test import Client

from games.accounts.merge import merge_into_account
from games.web.visitors import GUEST_COOKIE, guest_with_cookie
from tests.factories import start
from tests.pages import text, url


@pytest.fixture
def upgraded(as_ann):
    client = Client()
    client.cookies["sessionid"] = as_ann.session.session_key
    return client


def test_an_old_sign_in_moves_to_the_new_name(upgraded):
    key = upgraded.cookies["sessionid"].value
    assert upgraded.get("/accounts/").status_code == 200
    assert upgraded.cookies[settings.SESSION_COOKIE_NAME].value == key
    assert upgraded.cookies[settings.SESSION_COOKIE_NAME]["max-age"] == 365 * 24 * 3600
    assert upgraded.cookies["sessionid"]["max-age"] == 0


def test_an_old_sign_in_stays_ended_even_if_its_cookie_is_sent_again(upgraded):
    key = upgraded.cookies["sessionid"].value
    upgraded.post("/accounts/logout/")
    upgraded.cookies["sessionid"] = key
    assert upgraded.get("/accounts/").status_code == 302
    assert upgraded.get("/history/export.json").url.startswith("/accounts/login/")


def test_an_old_sign_in_does_not_undo_a_switch(upgraded):
    upgraded.post("/accounts/switch/", {"player": "guest"})
    assert upgraded.get("/accounts/").status_code == 302


def test_another_sites_cookies_are_left_alone(db, client):
    theirs = {"sessionid": "a" * 32, "yacht_guest": "shared", "yacht_guest_0": "theirs"}
    client.cookies.load(theirs)
    client.post("/games/", {"mode": "classic"})
    client.post("/accounts/signup/", {"username": "Kim", "password1": "five dice in a cup"})
    assert client.get("/accounts/").status_code == 200
    client.post("/accounts/logout/")
    assert {name: client.cookies[name].value for name in theirs} == theirs


@pytest.mark.parametrize("name", ["yacht_guest", "yacht_guest_of_an_old_secret_key"])
def test_a_guest_keeps_their_games_under_an_earlier_name(guest, ann, client, name):
    start(ended := guest_with_cookie("ended"))
    merge_into_account(ann, ended.guest_key)
    client.cookies.load({"yacht_guest_0": "ended", "yacht_guest_1": "theirs", name: "a-guest"})
    assert client.get(url(start(guest))).status_code == 200
    assert client.cookies[GUEST_COOKIE].value == "a-guest"


def test_an_old_key_that_has_ended_says_where_its_games_went(guest, ann, client):
    start(guest)
    merge_into_account(ann, guest.guest_key)
    client.cookies["yacht_guest"] = "a-guest"
    assert "moved to Ann’s account" in text(client.get("/history/"))
    assert "moved to Ann’s account" not in text(client.get("/history/"))
