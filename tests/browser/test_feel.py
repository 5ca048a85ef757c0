"""Tumbling, sound, and the moments that are marked."""

import pytest
from playwright.sync_api import expect

from tests.browser.table import eventually, hold_back
from tests.factories import YACHT_SEED, seeded

LISTEN = """window.heard = {sounds: 0, shakes: 0};
const start = AudioScheduledSourceNode.prototype.start;
OscillatorNode.prototype.start = function (...all) { heard.sounds++; start.apply(this, all); };
navigator.vibrate = () => heard.shakes++;"""


@pytest.fixture
def phone(open_table):
    return open_table(has_touch=True, reduced_motion="no-preference")


def test_unheld_dice_pass_through_faces_until_the_reply_and_then_land_in_turn(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.expect_landed()
    faces, roll = phone.faces(), hold_back(phone, "**/roll/")
    phone["#die-1"].tap()
    phone.tap("#roll")
    expect(phone[".die[data-passing]"]).to_have_count(4)
    passing = set()
    die = phone[".slot .die"].first
    eventually(phone, lambda: passing.add(die.get_attribute("data-passing")) or len(passing) > 2)
    assert phone.faces() == faces

    phone["#table"].evaluate(
        """table => {
            window.left = [];
            const count = () => left.push(table.querySelectorAll("[data-passing]").length);
            table.addEventListener("dice:landed", count);
        }"""
    )
    roll[0].continue_()
    phone.expect_landed()
    assert phone.page.evaluate("left") == [3, 2, 1, 0]


def test_with_reduced_motion_dice_in_the_air_only_go_dim(open_table):
    table = open_table(reduced_motion="reduce").go("/?mode=classic")
    start = hold_back(table, "**/games/")
    table.tap("#roll")
    expect(table[".slot .die"].first).to_have_css("opacity", "0.5")
    assert table.page.evaluate("document.getAnimations().length") == 0
    eventually(table, lambda: start)
    start[0].continue_()
    expect(table[".slot .die"].first).to_have_css("opacity", "1")


def test_a_yacht_is_cheered_as_it_lands_and_its_points_travel_to_the_total(phone):
    with seeded(YACHT_SEED):
        phone.go("/?mode=traditional").press("#roll")
    phone.expect_landed()
    expect(phone[".cheer"]).to_have_css("animation-name", "cheer")
    phone["#table"].evaluate(
        """table => table.addEventListener("board:swapped", () => window.seen = [
            table.querySelector(".travelling").dataset.points,
            table.querySelector(".total b").dataset.counting,
        ])"""
    )
    phone.press("#row-yacht")
    assert phone.page.evaluate("seen") == ["50", "0"]
    expect(phone["[data-counting], .travelling"]).to_have_count(0)
    expect(phone[".total b"]).to_have_text("50")


@pytest.mark.parametrize("muted", [False, True])
def test_one_remembered_mute_silences_sound_and_vibration(phone, muted):
    phone.page.add_init_script(LISTEN)
    phone.go("/?mode=classic")
    if muted:
        phone["#mute"].tap()
    phone.page.reload()
    expect(phone["#mute"]).to_have_attribute("aria-pressed", str(muted).lower())
    phone.press("#roll")
    phone["#die-0"].tap()
    phone.commit()
    phone.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    assert [count > 0 for count in phone.page.evaluate("Object.values(heard)")] == [not muted] * 2
