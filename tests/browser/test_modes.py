import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from games.models import Game
from games.rules import MODES
from tests.browser.table import DESKTOP, PHONE, Table
from tests.factories import play_on

TURNS = {"traditional": 12, "two_player": 24, "classic": 13, "daily": 13}

# Anything on the board that can be pressed but is too small, and any label that is cut short.
CRAMPED = """() => [
    ...[...document.querySelectorAll("a, button, input, summary")].filter(each => {
        const {width, height} = each.getBoundingClientRect();
        return each.checkVisibility() && Math.min(width, height) < 43.9;
    }),
    ...[...document.querySelectorAll(".label > :not(.sr)")].filter(
        each => each.scrollWidth > each.clientWidth),
].map(each => each.outerHTML)"""

# Browsers differ in which of these throw when cookies are blocked, so here they all do.
THROW_AT_ANY_STORAGE = """{
    const refuse = () => { throw new DOMException("Blocked", "SecurityError"); };
    const names = "BroadcastChannel SharedWorker caches indexedDB localStorage sessionStorage";
    for (const name of names.split(" ")) Object.defineProperty(window, name, {get: refuse});
    Object.defineProperty(document, "cookie", {get: refuse, set: refuse});
}"""


def check_fits_a_phone(table):
    table.page.emulate_media(reduced_motion="reduce")
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert table.page.evaluate(size) == [360, 640]
    assert table.page.evaluate(CRAMPED) == []


@pytest.fixture
def short_rush(monkeypatch):
    monkeypatch.setitem(MODES, "rush", replace(MODES["rush"], time_limit=timedelta(seconds=6)))


@pytest.mark.parametrize("mode", TURNS)
def test_a_guest_plays_a_card_to_its_end(phone, mode):
    hosts = set()
    phone.page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    phone.go(f"/?mode={mode}").play_turns(TURNS[mode])
    expect(phone["#headline"]).to_contain_text(str(Game.objects.get().score))
    expect(phone["#headline"]).to_be_focused()
    expect(phone["#best"]).to_have_text(str(Game.objects.get().score))
    expect(phone["#result .primary"]).to_be_in_viewport(ratio=1)
    expect(phone["#new-trophies"]).to_be_visible()
    expect(phone[".afterwards"]).to_contain_text("Sign up")
    phone.check_accessible()
    assert len(hosts) == 1


@pytest.mark.parametrize("mode", MODES)
def test_the_whole_board_fits_a_phone_and_is_accessible(phone, mode):
    check_fits_a_phone(phone.go(f"/?mode={mode}"))
    phone.check_accessible()
    for number, name in enumerate(phone["[name=name]"].all()):
        name.fill(f"Wilhelmina Woolwort{number}")
    phone.press("#roll")
    card = phone["#scorecard"].bounding_box()
    phone["#die-1"].tap()
    check_fits_a_phone(phone)
    if mode != "rush":
        phone["button.row[data-question]"].first.tap()
        check_fits_a_phone(phone)
    assert phone["#scorecard"].bounding_box() == card
    phone.check_accessible()
    for sideways_or_short in ({"width": 667, "height": 375}, {"width": 1366, "height": 657}):
        phone.page.set_viewport_size(sideways_or_short)
        expect(phone["#dice"]).to_be_in_viewport(ratio=1)
    phone.page.set_viewport_size(DESKTOP)
    phone.check_accessible()


@pytest.mark.smoke
def test_two_players_take_turns_under_their_names(desktop):
    desktop.go("/?mode=two_player")
    desktop.page.get_by_label("Name of player 1").press_sequentially("Rob 1")
    desktop.page.get_by_label("Name of player 2").fill("<i>Bo")
    desktop.play_turns(1)
    expect(desktop[".whose"]).to_have_text("<i>Bo’s turn")
    expect(desktop["#prompt"]).to_contain_text("Rob 1 scored")


def test_rush_counts_down_and_ends_by_itself(phone, short_rush):
    phone.go("/?mode=rush").press("#roll")
    promised = phone["#bank"].inner_text().split()[1]
    phone.page.keyboard.press("b")
    expect(phone["#banks li"]).to_contain_text(promised)
    expect(phone["#clock b"]).to_have_text(re.compile("^[123]$"))
    expect(phone["#headline"]).to_have_text(f"Time! You scored {promised}")
    expect(phone["#play-again"]).to_be_visible()
    phone.check_accessible()
    phone["#play-again"].click()
    expect(phone["#clock b"]).to_have_text("6")


@pytest.mark.parametrize("mode", ["rush", "classic"])
def test_taps_that_run_on_past_the_end_leave_the_result_alone(phone, short_rush, mode):
    phone.go(f"/?mode={mode}").press("#roll")
    if mode == "classic":
        play_on(Game.objects.get(), turns=12)
        phone.page.reload()
        phone.page.clock.install()
        phone.play_turns(1)
    else:
        phone.page.clock.install()
    phone["#result"].wait_for()
    phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 0.3)
    box = phone["#play-again"].bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for _ in range(10):
        phone.page.touchscreen.tap(*spot)
        phone.page.keyboard.press("Space")
        phone.page.clock.run_for(500)
    assert phone["#play-again"].bounding_box() == box
    phone.page.clock.run_for(700)
    phone.page.touchscreen.tap(*spot)
    phone["#board[data-status=ready]"].wait_for()


@pytest.mark.smoke
def test_rush_pauses_while_the_tab_is_hidden_and_any_visible_page_resumes_it(phone):
    phone.go("/?mode=rush").press("#roll")
    with phone.page.expect_response("**/pause/"):
        phone.set_hidden(True)
    assert Game.objects.get().deadline is None
    with phone.page.expect_response("**/resume/"):
        phone.set_hidden(False)
    assert Game.objects.get().deadline

    path = phone.page.url
    with phone.page.expect_response("**/pause/"):
        phone.set_hidden(True)
    with phone.page.expect_response("**/resume/"):
        phone.go(path)
    expect(phone["#bank"]).to_be_visible()
    phone.press("#bank", steps=2)


def test_a_whole_game_without_javascript(open_table):
    table = open_table(java_script_enabled=False).go("/?mode=classic")
    table.press("#roll")
    kept = table[".slot .die"].nth(2).get_attribute("data-face")
    table["#die-2"].check()
    table["#die-2"].press("Enter")
    table["#row-ones"].click()
    table["#cancel"].click()
    expect(table["#die-2"]).to_be_checked()
    table.press("#roll")
    assert table.step == 2
    expect(table[".slot .die"].nth(2)).to_have_attribute("data-face", kept)
    table.commit()
    table.page.go_back()
    table.expect_step(3)
    table.play_turns(12)
    expect(table["#headline"]).to_contain_text(f"You scored {Game.objects.get().score}")


@pytest.mark.smoke
def test_rush_without_javascript(open_table):
    table = open_table(java_script_enabled=False).go("/?mode=rush")
    for button, steps in (("#roll", 1), ("#roll", 1), ("#bank", 2)):
        table.press(button, steps)
    expect(table["#banks li"]).to_contain_text(str(Game.objects.get().score))


def test_a_whole_game_with_cookies_and_storage_blocked(
    live_server, browser_type, browser_type_launch_args, tmp_path
):
    (tmp_path / "Default").mkdir()
    blocked = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default/Preferences").write_text(json.dumps(blocked))
    with browser_type.launch_persistent_context(
        tmp_path, base_url=live_server.url, viewport=PHONE, **browser_type_launch_args
    ) as context:
        context.add_init_script(THROW_AT_ANY_STORAGE)
        table = Table(context.new_page()).go("/?daily=1")
        table.press("#roll")
        expect(table["#records"]).to_contain_text("won’t be remembered")
        check_fits_a_phone(table)
        table.page.route("**/hold/*", lambda route: route.fulfill(status=204))  # never saved
        table["#die-4"].click()
        table.page.reload()
        assert table.held() == [4]
        table.commit()
        table.play_turns(12)
        table["#review"].click()
        expect(table["#score"]).to_have_text(str(Game.objects.get().score))
        assert (context.cookies(), table.errors) == ([], [])
