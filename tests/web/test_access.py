"""Owners, strangers and guests; cookies, tokens and CSRF."""

import re
from datetime import timedelta

import pytest
from django.test import Client

from games.models import Game, Mistake, Player
from games.web import visitors
from tests.factories import everything_stored, finished, start
from tests.pages import HTMX, exported, routes_of_a_game, streamed, text, url

ROUTES = [re.sub(r"<int:\w+>", "0", route) for route in routes_of_a_game()]
READS = ["", "record.json", "review/", "review.json", "review/try/0/0/", "hint/ask/"]
OURS = {"Origin": "http://testserver"}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("owner", ["account", "guest"])
def test_only_the_owner_reaches_a_game(ann, guest, as_ann, as_guest, bob, client_of, owner, route):
    game = finished(ann if owner == "account" else guest)
    mine, other = (as_ann, as_guest) if owner == "account" else (as_guest, as_ann)
    strangers = [other, client_of(bob), Client()]
    method = "get" if route in READS else "post"

    def status(client):
        return getattr(client, method)(url(game, route), {"step": 26}).status_code

    assert [status(client) for client in strangers] == [404] * 3
    assert status(mine) == (200 if route in READS else 302 if "share" in route else 422)


def test_a_stranger_cannot_replace_a_game_or_try_its_mistakes(ann, as_guest):
    finished(ann)
    fields = {"mode": "classic", "replace": start(ann).uuid, "confirm": 1}
    puzzle, stored = f"/practice/{Mistake.objects.first().pk}/", everything_stored()
    assert as_guest.post("/games/", fields).status_code == 404
    assert as_guest.get(puzzle).status_code == as_guest.post(puzzle).status_code == 404
    assert everything_stored() == stored


def test_lists_hold_only_the_visitors_own_games(ann, guest, as_ann, as_guest, client):
    games = {as_ann: [finished(ann)], as_guest: [finished(guest)], client: []}
    for visitor, own in games.items():
        ids = [str(game.uuid) for game in own]
        assert [record["id"] for record in exported(visitor)["games"]] == ids
        pages = [visitor.get("/history/").text, visitor.get("/stats/?mode=classic").text]
        for page in [*pages, streamed(visitor.get("/history/export.csv"))]:
            assert [str(g.uuid) for g in Game.objects.all() if str(g.uuid) in page] == ids


@pytest.mark.parametrize("page", ["", "email/", "delete/", "password/change/"])
def test_account_pages_need_an_account(as_guest, as_ann, page):
    assert as_guest.get(f"/accounts/{page}").url.startswith("/accounts/login/")
    assert as_ann.get(f"/accounts/{page}").status_code == 200


def test_a_guest_is_stored_hashed_and_outlives_the_secret_key(db, client, settings):
    game_url = client.post("/games/", {"mode": "classic"}).url
    cookie = client.cookies[visitors.GUEST_COOKIE]
    assert cookie["httponly"]
    assert cookie.value not in str(everything_stored())
    settings.SECRET_KEY = "another"
    assert client.get(game_url).status_code == 200


def test_any_visit_starts_a_guests_year_again(clock, guest, as_guest):
    start(guest)
    clock.shift(timedelta(days=300))
    assert as_guest.get("/rules/").cookies[visitors.GUEST_COOKIE]["max-age"] == 365 * 24 * 3600
    assert str(Player.objects.get().last_seen) == "2027-10-21"


@pytest.mark.parametrize("route", [route for route in ROUTES if route not in READS] + [None])
@pytest.mark.parametrize("owner", ["account", "guest"])
def test_whatever_a_cookie_authorises_needs_its_csrf_token(
    ann, guest, as_ann, as_guest, owner, route
):
    game = start(ann if owner == "account" else guest, roll=True)
    client = Client(enforce_csrf_checks=True)
    client.cookies = (as_ann if owner == "account" else as_guest).cookies
    target, stored = url(game, route) if route else "/games/", everything_stored()
    assert client.post(target, {"step": 1, "mode": "rush"}, headers=OURS).status_code == 403
    # A token waives the check, but then the cookie counts for nothing.
    if route:
        assert client.post(f"{target}?token=x", {"step": 1}, headers=OURS).status_code == 404
    assert everything_stored() == stored


@pytest.mark.parametrize(("site", "is_ours"), [("testserver", True), ("example.org", False)])
def test_an_expired_form_offers_its_own_page_again(db, site, is_ours):
    source = f"http://{site}/accounts/signup/"
    reply = Client(enforce_csrf_checks=True).post("/accounts/signup/", headers={"Referer": source})
    assert reply.status_code == 403
    assert (f'href="{source}">Open it again' in reply.text) == is_ours


def test_an_expired_token_or_session_leads_htmx_to_a_whole_page(ann, client):
    game = start(ann)
    no_token = Client(enforce_csrf_checks=True).post(url(game, "roll/"), headers=HTMX)
    signed_out = client.post(url(game, "roll/"), {"step": 0}, headers=HTMX)
    assert no_token["HX-Refresh"] == signed_out["HX-Refresh"] == "true"
    assert f"/accounts/login/?next={url(game)}" in client.get(url(game)).text


def test_without_cookies_a_token_plays_one_game_and_sets_no_cookie(db):
    client = Client(enforce_csrf_checks=True)
    started = client.post("/games/", {"mode": "classic", "roll": 1}, headers=OURS)
    path, query = started.url.split("?")
    moved = client.post(f"{path}roll/?{query}", {"step": 1}, headers=OURS | HTMX)
    page = client.get(started.url)
    assert (moved.status_code, Game.objects.get().log_length) == (200, 2)
    assert "won’t be remembered" in text(page)
    assert not client.cookies
    assert query.removeprefix("token=") not in str(everything_stored())

    other = client.post("/games/", {"mode": "classic"}, headers=OURS).url.split("?")[0]
    assert client.get(f"{other}?{query}").status_code == client.get(path).status_code == 404


@pytest.mark.parametrize("origin", [{}, {"Origin": "null"}, {"Origin": "https://elsewhere.test"}])
def test_the_cookieless_path_checks_origin(db, origin):
    client = Client(enforce_csrf_checks=True)
    path, query = client.post("/games/", {"mode": "classic"}, headers=OURS).url.split("?")
    assert client.post("/games/", {"mode": "classic"}, headers=origin).status_code == 403
    assert client.post(f"{path}roll/?{query}", {"step": 0}, headers=origin).status_code == 403


def test_a_guests_cookie_is_no_token(guest, client):
    assert client.get(url(start(guest)) + "?token=a-guest").status_code == 404
