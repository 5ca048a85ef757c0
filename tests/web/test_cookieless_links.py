"""With cookies blocked, the token in the address is all that leads back to a game."""

import html
import re
from random import Random
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest
from django.test import Client

from games.core.addresses import absolute
from games.history import services as history_services
from games.web import visitors
from tests.factories import finished, start
from tests.pages import HTMX, text, url
from tests.strategies import at_random

TOKEN = "token=a-token"
GUEST = visitors.guest_with_token("a-token")
OURS = {"Origin": "http://testserver"}


def links(response, here=""):
    found = re.findall(r'<a [^>]*?href="([^"]*)"', response.text)
    return {urldefrag(urljoin(here, html.unescape(each))).url for each in found}


def offered(response):
    """What a page gives out to be sent on: its words, its Share buttons and its whole addresses."""
    attributes = r'(?:data-share|data-copy|content)="([^"]*)"|"(https?://[^"]*)"'
    return [text(response), *map("".join, re.findall(attributes, response.text))]


def wander(first):
    """Every page that links lead to, with one date standing for the whole calendar.

    Each must keep the token in its links, and out of all that it offers for sharing.
    """
    pages, waiting = {}, [first]
    while waiting:
        address = waiting.pop()
        kind = re.sub(r"\d{4}-\d\d-\d\d", "DATE", address)
        if kind not in pages:
            response = pages[kind] = Client().get(address, follow=True)
            assert response.status_code == 200, address
            if response["Content-Type"].startswith("text/html"):
                onward = sorted(links(response, address))
                assert [each for each in onward if each.count(TOKEN) != 1] == [], address
                assert [each for each in offered(response) if "a-token" in each] == [], address
                waiting += onward
    return {urlsplit(address).path for address in pages}


def test_every_link_from_an_open_game_keeps_the_token_and_play_finds_the_game(db, client):
    game = start(GUEST, "classic", roll=True)
    assert {"/", "/rules/", "/history/", "/accounts/signup/"} <= wander(f"{url(game)}?{TOKEN}")
    assert client.get(f"/?{TOKEN}").context["game"] == game
    assert 'name="token" value="a-token"' in client.get(f"/history/?{TOKEN}").text


@pytest.mark.parametrize("mode", ["classic", "daily"])
@pytest.mark.slow
def test_every_link_from_an_ended_game_keeps_the_token(db, mode):
    game = finished(GUEST, mode, at_random(Random(1)))
    history_services.share(game)
    assert {url(game, "review/"), "/history/export.csv"} <= wander(f"{url(game)}?{TOKEN}")


@pytest.mark.parametrize(
    ("path", "whole"),
    [
        (f"/a/?{TOKEN}", "/a/"),
        (f"/a/?b=1&{TOKEN}&b=&c=d/e#f", "/a/?b=1&b=&c=d/e#f"),
        ("/a/?not_token=1", "/a/?not_token=1"),
    ],
)
def test_an_address_that_leaves_the_site_loses_its_token(rf, path, whole):
    assert absolute(rf.get(f"/?{TOKEN}"), path) == f"http://testserver{whole}"


def test_the_analysis_board_shares_its_position_and_not_the_players_game(db, client):
    start(GUEST, "classic", roll=True)
    position = "/analyse/?card=classic&dice=33515&rolls_left=1&open=ones&open=yacht"
    page = client.get(f"{position}&{TOKEN}")
    shared = html.unescape(re.search('data-share="(.*?)"', page.text)[1])
    assert shared == f"http://testserver{position}"
    assert f'rel="canonical" href="{html.escape(shared)}"' in page.text
    assert "a-token" not in Client().get(shared).text
    assert "data-share=" not in client.get(f"/analyse/?{TOKEN}").text


def test_the_reply_to_a_last_move_keeps_the_token(db, client):
    game = finished(GUEST, "daily")
    reply = client.get(f"{url(game)}?{TOKEN}", headers=HTMX)
    assert {TOKEN in each for each in links(reply, f"{url(game)}?{TOKEN}")} == {True}


@pytest.mark.parametrize("path", ["/nowhere?", "/stats/?mode=poker&"])
def test_an_error_page_keeps_the_token(db, client, path):
    assert {TOKEN in each for each in links(client.get(path + TOKEN))} == {True}


def test_an_address_with_too_many_fields_still_gets_its_page(db, client):
    assert client.get("/nowhere?" + "a&" * 1_001).status_code == 404
    assert "too many fields" in text(client.get("/history/?" + "a&" * 1_001))


def test_a_mistake_can_be_practised_without_cookies(db):
    finished(GUEST, choose=at_random(Random(1)))
    client = Client(enforce_csrf_checks=True)
    puzzle = client.get(f"/practice/?{TOKEN}").url
    page = client.get(puzzle).text
    step = re.search(r'name="step" value="(\d+)"', page)[1]
    assert not re.findall(r'action="(?![^"]*token=)[^"]+"', page)
    answer = client.post(puzzle, {"step": step, "hold": 0}, headers=OURS)
    assert answer.status_code in (200, 422)
    assert {TOKEN in each for each in links(answer)} == {True}
    assert not client.cookies


@pytest.mark.parametrize("browser", ["as_ann", "as_guest"])
def test_the_menu_leads_a_browser_with_cookies_back_to_its_own_games(request, browser):
    client = request.getfixturevalue(browser)
    page = client.get(f"{url(start(GUEST))}?{TOKEN}")
    assert {"/", "/history/", "/?mode=rush"} <= links(page)
