"""The screen stays true to the server through cuts, lost replies and hidden tabs."""

from unittest.mock import patch

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from games import moves
from games.models import Game, Move
from games.rules import Action, Kind
from tests.browser.network import Network
from tests.browser.table import Table, eventually, hold_back


def is_paused():
    return Game.objects.filter(deadline=None).exists()


def logged():
    return [move.kind for move in Move.objects.order_by("sequence")]


def test_a_rush_hidden_during_a_cut_is_paused_when_the_network_is_back(phone):
    phone.go("/?mode=rush").press("#roll")
    phone.page.route("**/games/**", lambda route: route.abort())
    phone.set_hidden(True)
    phone.page.wait_for_timeout(1500)
    assert not is_paused()
    phone.page.unroute_all()
    eventually(phone, is_paused)
    phone.errors.clear()


def test_a_rush_hidden_right_after_play_is_paused(phone):
    phone.go("/?mode=rush").slow_down(300)
    phone.tap("#roll")
    phone.set_hidden(True)
    eventually(phone, is_paused)


def test_a_rush_hidden_during_a_move_resumes_and_takes_the_next_bank(phone):
    phone.go("/?mode=rush").press("#roll")
    phone.slow_down(300)
    phone.page.keyboard.press("r")
    phone.set_hidden(True)
    eventually(phone, is_paused)
    phone.set_hidden(False)
    eventually(phone, lambda: not is_paused())
    expect(phone["#board[data-clock=running]"]).to_be_visible()
    phone.press("#bank", steps=2)
    assert logged() == ["roll", "roll", "pause", "resume", "bank", "roll"]


def test_the_tab_left_behind_pauses_late_and_the_one_in_view_resumes(phone):
    phone.go("/?mode=rush").press("#roll")
    second = Table(phone.page.context.new_page()).go(phone.page.url)
    phone.set_hidden(True)
    eventually(second, lambda: logged() == ["roll", "pause", "resume"])


def test_a_bank_that_meets_a_pause_from_elsewhere_is_still_made(phone):
    phone.go("/?mode=rush").press("#roll")
    bank = hold_back(phone, "**/bank/")
    phone.tap("#bank")
    eventually(phone, lambda: bank)
    [token] = [
        each["value"] for each in phone.page.context.cookies() if each["name"] == "csrftoken"
    ]
    phone.page.request.post(f"{phone.page.url}pause/", headers={"X-CSRFToken": token})
    bank[0].continue_()
    phone.expect_step(3)
    assert logged() == ["roll", "pause", "resume", "bank", "roll"]
    assert "422" in phone.errors.pop()


def test_a_roll_tapped_while_a_bank_hangs_is_never_made(phone):
    phone.go("/?mode=rush").press("#roll")
    bank = hold_back(phone, "**/bank/")
    for key in "bbr":
        phone.page.keyboard.press(key)
    eventually(phone, lambda: bank)
    bank[0].continue_()
    phone.expect_step(3)
    phone.page.wait_for_timeout(500)
    assert logged() == ["roll", "bank", "roll"]


@pytest.mark.smoke
def test_a_commit_whose_reply_was_lost_shows_as_filled(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.page.route("**/score/", lambda route: (route.fetch(), route.abort()))
    phone.page.route(phone.page.url, lambda route: route.abort())
    for control in ("#row-chance", "#confirm"):
        phone.tap(control)
    expect(phone["#prompt"]).to_contain_text("Can’t reach the server")
    phone.tap("#cancel")
    expect(phone["#prompt"]).to_contain_text("Can’t reach the server")
    phone.page.unroute_all()
    expect(phone["#row-chance .locked"]).to_be_visible()
    expect(phone[".refused"]).to_have_count(0)
    phone.errors.clear()


def test_a_start_whose_reply_was_lost_finds_its_game(phone):
    phone.go("/?mode=classic").page.route("**/games/", lambda route: (route.fetch(), route.abort()))
    phone.press("#roll")
    assert str(Game.objects.get().uuid) in phone.page.url
    phone.errors.clear()


def test_holds_that_a_roll_takes_along_make_no_request(phone):
    phone.go("/?mode=classic").press("#roll")
    requests = []
    phone.page.on("request", lambda request: requests.append(request.url.split("/")[-2]))
    for key in "13r":
        phone.page.keyboard.press(key)
    phone.expect_step(2)
    expect(phone["#board[data-unsaved]"]).to_have_count(0)
    assert requests == ["roll"]


def test_holds_made_in_an_outage_are_kept_for_each_game_and_sent_later(phone):
    for mode in ("classic", "traditional"):
        phone.go(f"/?mode={mode}").press("#roll")
    phone.page.add_init_script(
        """const real = fetch;
        window.fetch = (...all) => sessionStorage.cut ? Promise.reject() : real(...all);"""
    )
    phone.page.evaluate("sessionStorage.cut = 1")
    for mode, key in (("classic", "1"), ("traditional", "5")):
        phone.go(f"/?mode={mode}").page.keyboard.press(key)
    assert {game.held for game in Game.objects.all()} == {""}
    phone.page.evaluate("delete sessionStorage.cut")
    eventually(phone, Game.objects.filter(mode="traditional", held="4").exists)
    assert phone.go("/?mode=classic").held() == [0]
    eventually(phone, Game.objects.filter(mode="classic", held="0").exists)


def test_a_hold_is_saved_after_signing_up_in_another_tab(phone):
    phone.go("/?mode=classic").press("#roll")
    Table(phone.page.context.new_page()).enter("Cy", new=True)
    phone["#die-3"].tap()
    eventually(phone, Game.objects.filter(held="3").exists)
    assert phone.held() == [3]


def test_a_hidden_rush_that_has_ended_stops_asking_for_a_pause(phone):
    phone.go("/?mode=rush").press("#roll")
    phone.page.route(phone.page.url, lambda route: route.abort())
    moves.act(Game.objects.get(), Action(Kind.ABANDON))
    phone.set_hidden(True)
    phone.page.unroute_all()
    expect(phone["#board[data-status=abandoned]"]).to_be_visible()
    phone.errors.clear()


def test_a_move_that_lands_after_a_reload_is_shown(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    phone.tap("#roll")
    phone.page.reload()
    moves.act(Game.objects.get(), Action(Kind.ROLL))
    phone.expect_step(2)


def test_a_resume_that_lands_late_behind_a_hidden_tab_is_paused_again(phone):
    phone.go("/?mode=rush").press("#roll")
    phone.set_hidden(True)
    phone["#board[data-clock=paused]"].wait_for()
    resume = hold_back(phone, "**/resume/")
    phone.set_hidden(False)
    eventually(phone, lambda: resume)
    with phone.page.expect_response(phone.page.url):
        phone.set_hidden(True)
    moves.act(Game.objects.get(), Action(Kind.RESUME))
    eventually(phone, is_paused)
    phone.errors.clear()


def test_a_hint_whose_reply_was_lost_is_not_called_lost(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.page.route("**/hint/", lambda route: (route.fetch(), route.abort()))
    phone.page.keyboard.press("1")
    for control in ("#hint", "#agree"):
        phone[control].press("Enter")
    expect(phone[".hints"]).to_be_visible()
    expect(phone[".refused"]).to_have_count(0)
    phone.errors.clear()


def test_unsaved_holds_do_not_pass_to_the_next_game(phone):
    phone.go("/?mode=rush").press("#roll")
    phone.tap("#new-game")
    phone["#agree"].wait_for()
    first = phone.page.url
    phone.page.keyboard.press("1")
    phone["#agree"].press("Enter")
    expect(phone.page).not_to_have_url(first)
    assert phone.held() == []


def test_a_roll_that_stalled_and_was_given_up_on_is_never_sent_again(phone, live_server):
    with Network(live_server.url, keep_alive=True) as network:
        phone.go(f"{network.url}/?mode=classic").press("#roll")
        network.spoil_once("stalled")
        phone.tap("#roll")
        expect(phone["#prompt"]).to_contain_text("didn’t go through")
        for key in "12":
            phone.page.keyboard.press(key)
        network.cut.set()
        eventually(phone, lambda: Game.objects.get().held or logged() != ["roll"])
        assert (logged(), phone.held()) == (["roll"], [0, 1])


def test_a_rush_that_is_left_while_its_pause_is_stalled_is_still_paused(phone, live_server):
    with Network(live_server.url, keep_alive=True) as network:
        phone.go(f"{network.url}/?mode=rush").press("#roll")
        network.spoil_once("stalled")
        with phone.page.expect_request("**/pause/"):
            phone.set_hidden(True)
        phone.go(f"{network.url}/rules/")
        eventually(phone, is_paused)


@pytest.mark.parametrize("outage", ["network", "database"])
@pytest.mark.parametrize(
    ("mode", "said", "unsaid"), [("rush", "clock", "safe"), ("classic", "safe", "clock")]
)
def test_in_an_outage_only_a_game_without_a_clock_is_called_safe(phone, outage, mode, said, unsaid):
    phone.go(f"/?mode={mode}").press("#roll")
    if outage == "network":
        phone.page.route("**/games/**", lambda route: route.abort())
    with patch("games.lib.sql.get_with", side_effect=OperationalError):
        phone.tap("#roll")
        sentence = phone["#prompt.refused"].inner_text()
    assert ("database" in sentence) == (outage == "database")
    assert said in sentence
    assert unsaid not in sentence
    phone.page.unroute_all()
    expect(phone["#prompt"]).to_contain_text("didn’t go through")
    phone.errors.clear()
