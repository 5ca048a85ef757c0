"""Seeded play through every fault at once. `SEEDS=50 pytest` on this file tries more."""

import os
import time
from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest

from games.core.log import log_of, state_from
from games.models import Game
from games.rules import MODES, Kind
from tests.browser.network import Network

SEEDS = range(int(os.environ.get("SEEDS", 1)))
DEEDS_IN_A_SPELL = 20

# Reads the board and presses in one go, so that no reply can come between the two.
PRESS = """([selector, pick]) => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const controls = all(selector).filter((each) => !each.disabled && each.checkVisibility());
    const control = controls[Math.floor(pick * controls.length)];
    const step = +document.getElementById("board").dataset.step;
    const held = all("[name=hold]:checked").map((die) => +die.value);
    control?.click();
    const category = document.getElementById("chosen")?.value;
    return {id: control?.id, step, held, category};
}"""
SCREEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const board = document.getElementById("board");
    const points = (cell) => +cell.lastChild.textContent;
    return {
        step: +board.dataset.step,
        dice: all(".slot .die").map((die) => +die.dataset.face).filter(Boolean),
        held: all("[name=hold]:checked").map((die) => +die.value),
        card: Object.fromEntries(all(".row .locked").map((x) => [x.parentNode.value, points(x)])),
        banks: all("#banks b").map(points).reverse(),
        running: board.dataset.clock === "running",
        busy: all("[data-unsaved], [data-lasting], .rolling").length > 0,
    };
}"""


def record():
    game = Game.objects.get()
    state = state_from(game, log_of(game))
    turns = [(turn.category.key, turn.points) for turn in state.turns]
    return {
        "step": state.step,
        "dice": list(state.dice),
        "held": list(state.held),
        "card": {} if state.mode.banks else dict(turns),
        "banks": [points for _, points in turns] if state.mode.banks else [],
        "running": state.deadline is not None,
        "busy": False,
    }


def moves_made():
    log = log_of(Game.objects.get())
    moves = [entry for entry in log if entry.kind not in (Kind.PAUSE, Kind.RESUME)]
    return {
        (step, move.kind, move.category if move.kind == Kind.SCORE else tuple(move.held))
        for step, move in enumerate(moves)
    }


class Player:
    """Taps at random, whatever the board is doing, and remembers each move that they asked for."""

    def __init__(self, table, random):
        self.table, self.random, self.asked, self.is_away = table, random, set(), False

    def press(self, selector):
        seen = self.table.page.evaluate(PRESS, [selector, self.random.random()])
        step = seen["step"]
        if seen["id"] == "roll":
            self.asked.add((step, "roll", tuple(seen["held"])))
        elif seen["id"] == "bank":
            self.asked |= {(step, "bank", ()), (step + 1, "roll", ())}
        elif seen["id"] == "confirm":
            self.asked.add((step, "score", seen["category"]))

    def roll(self):
        self.press("#roll, #cancel")

    def hold(self):
        self.press("[name=hold]")

    def commit(self):
        self.press("button.row:not(.pending)")
        self.press("#confirm, #bank")

    def switch_tabs(self):
        self.is_away = not self.is_away
        self.table.set_hidden(self.is_away)

    def reload(self):
        self.table.page.reload()
        self.is_away = False

    def do_something(self):
        deeds = {self.roll: 6, self.hold: 6, self.commit: 3, self.switch_tabs: 2, self.reload: 1}
        if self.is_away:
            deeds = {self.switch_tabs: 3, self.reload: 1}
        self.random.choices(list(deeds), list(deeds.values()))[0]()
        self.table.page.wait_for_timeout(self.random.choice([0, 0, 20, 60, 200]))


def settle(table, network, seen, expected):
    """Waits, without a touch, until nothing is on its way and the two agree."""
    deadline = time.monotonic() + 20
    while network.carrying or seen() != expected() or network.carrying:
        if time.monotonic() > deadline:
            assert seen() == expected()
            pytest.fail("The page never stops sending.")
        table.page.wait_for_timeout(50)


@pytest.fixture
def network(live_server, transactional_db):
    with Network(live_server.url) as network:
        yield network


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mode", ["classic", "rush"])
def test_the_screen_ends_as_the_record_and_no_move_is_unasked(
    network, phone, monkeypatch, mode, seed
):
    monkeypatch.setitem(MODES, "rush", replace(MODES["rush"], time_limit=timedelta(minutes=10)))
    player = Player(phone.go(f"{network.url}/?mode={mode}"), Random(f"{mode} {seed}"))
    player.roll()
    phone.expect_step(1)
    for last_fate in ("lost reply", "late"):
        network.spoil(Random(f"{mode} {seed} {last_fate}"))
        for _ in range(DEEDS_IN_A_SPELL):
            player.do_something()
        network.mend()
        if player.is_away:
            settle(phone, network, lambda: record()["running"], lambda: False)
            player.switch_tabs()
        settle(phone, network, lambda: phone.page.evaluate(SCREEN), record)

        # A later tap or reload can heal a screen by luck, so the last move has none after it.
        step = phone.step
        network.spoil_once(last_fate)
        player.press("#cancel")
        player.commit() if record()["dice"] else player.roll()
        settle(phone, network, lambda step=step: record()["step"] > step, lambda: True)
        settle(phone, network, lambda: phone.page.evaluate(SCREEN), record)
        assert moves_made() <= player.asked
    phone.errors[:] = [error for error in phone.errors if "Failed to load resource" not in error]
