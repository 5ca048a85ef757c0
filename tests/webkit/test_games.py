from dataclasses import replace
from datetime import timedelta
from math import dist

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from games.models import Game, Move
from games.rules import MODES

# After a turn of real taps the page plays on by itself, which is several times quicker.
PLAY_ON = """
    document.querySelector("#mute[aria-pressed=false]")?.click();
    const find = (selector) => document.querySelector(selector);
    while (!find("#result")) {
        const board = find("#board");
        (find("button.row:enabled") ?? find("#roll")).click();
        if (find(".row.pending")) find("#confirm").click();
        while (board.isConnected) await new Promise((resolve) => setTimeout(resolve, 5));
    }
"""


class Hand:
    def __init__(self, browser):
        self.browser, self.last_tap = browser, (0, 0)

    def find(self, selector):
        wait = WebDriverWait(self.browser, 30, poll_frequency=0.02)
        return wait.until(lambda browser: browser.find_element(By.CSS_SELECTOR, selector))

    def tap(self, selector):
        """On a spot away from the last tap, so that a test's speed is not taken for a bounce."""
        box = self.find(selector).rect
        spots = [(box["x"] + box["width"] * x, box["y"] + box["height"] / 2) for x in (0.15, 0.85)]
        self.last_tap = max(spots, key=lambda spot: dist(spot, self.last_tap))
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*self.last_tap).click()
        actions.perform()

    def wait_for_step(self, step):
        self.find(f"#board[data-step='{step}']")

    def commit(self):
        asks = self.find("button.row:enabled").get_dom_attribute("data-question")
        self.tap("button.row:enabled")
        if asks:
            self.tap("#confirm")


@pytest.mark.parametrize("key", MODES)
def test_a_game_is_played_to_its_result(webkit, live_server, monkeypatch, key):
    monkeypatch.setitem(MODES, "rush", replace(MODES["rush"], time_limit=timedelta(seconds=8)))
    hand = Hand(webkit)
    webkit.get(f"{live_server.url}/?mode={key}")
    webkit.execute_script("window.isSamePage = true; setTimeout(() => { throw Error('heard') })")
    hand.tap("#roll")
    hand.wait_for_step(1)
    hand.tap("#die-2")
    hand.tap("#roll")
    hand.wait_for_step(2)
    if MODES[key].banks:
        hand.tap("#bank")
    else:
        hand.commit()
        hand.wait_for_step(3)
        webkit.execute_script(f"return (async () => {{ {PLAY_ON} }})()")

    # The next game's first tap, in this same tab, must not be taken for a bounce of the last.
    webkit.execute_script("sessionStorage.removeItem('tap')")
    result, game = hand.find("#result").get_property("textContent"), Game.objects.get()
    assert Move.objects.exclude(category="").count() >= (MODES[key].rounds or 1)
    assert str(game.score) in result
    assert Move.objects.get(sequence=1).held == "2"
    assert webkit.execute_script("return window.isSamePage"), "The plain form did the playing."
    errors = webkit.execute_script("return errors")
    assert len(errors) == 1, errors  # the one thrown above, which shows that errors are heard
