from dataclasses import replace
from datetime import timedelta

import pytest

from games.models import Game, Move
from games.rules import MODES
from tests.other_browsers.hand import Hand

COOKIES_BLOCKED = {"network.cookie.cookieBehavior": 2}


@pytest.fixture(autouse=True)
def short_rush(monkeypatch):
    monkeypatch.setitem(MODES, "rush", replace(MODES["rush"], time_limit=timedelta(seconds=10)))


def check_a_whole_game(browser, site, key):
    hand = Hand(browser)
    browser.get(f"{site.url}/?mode={key}")
    hand.mark_the_page()
    hand.tap("#roll")
    hand.wait_for_step(1)
    if "token=" in browser.current_url:  # without cookies, a game starts on a page of its own
        hand.mark_the_page()
    hand.tap("#die-2")
    hand.tap("#roll")
    hand.wait_for_step(2)
    if MODES[key].banks:
        hand.tap("#bank")
        hand.wait_for_step(4)
        hand.wait_for_the_clock_to_move()
    else:
        hand.commit()
        hand.wait_for_step(3)
        hand.play_on()

    result, game = hand.find("#result").get_property("textContent"), Game.objects.get()
    assert Move.objects.exclude(category="").count() >= (MODES[key].rounds or 1)
    assert str(game.score) in result
    assert Move.objects.get(sequence=1).held == "2"
    assert browser.execute_script("return window.isSamePage"), "The plain form did the playing."
    errors = browser.execute_script("return window.errors")
    assert len(errors) == 1, errors  # the one that marked the page
    return hand.find("#board").get_property("textContent")


@pytest.mark.parametrize("key", MODES)
def test_webkit_plays_a_game_to_its_result(webkit, live_server, key):
    try:
        check_a_whole_game(webkit, live_server, key)
    finally:
        # The next game's first tap, in this same tab, must not be taken for a bounce of the last.
        webkit.execute_script("sessionStorage.removeItem('tap')")


def test_firefox_plays_a_game_to_its_result(firefox, live_server):
    check_a_whole_game(firefox, live_server, "classic")


@pytest.mark.parametrize("firefox", [COOKIES_BLOCKED], ids=["cookies blocked"], indirect=True)
@pytest.mark.smoke
def test_in_firefox_a_rush_counts_down_and_ends_by_itself(firefox, live_server):
    assert "Allow cookies" in check_a_whole_game(firefox, live_server, "rush")
