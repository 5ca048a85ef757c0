import pytest
from playwright.sync_api import expect

from games.models import Game, Move
from tests.browser.table import Table
from tests.visitor import PASSWORD


def test_a_whole_game_by_keyboard_alone(desktop):
    keys = desktop.go("/?mode=classic").page.keyboard

    def tab_to(selector):
        for _ in range(40):
            if desktop[f"{selector}:focus"].count():
                return
            keys.press("Tab")
        raise AssertionError(f"Tab never reached {selector}")

    tab_to("#roll")
    keys.press("Enter")
    desktop.expect_step(1)
    expect(desktop["#announcer"]).to_contain_text(", ".join(map(str, desktop.faces())))
    tab_to("#die-0")
    for key in ("Enter", "Tab", "Space", "5", "4", "4"):
        keys.press(key)
    assert (desktop.held(), desktop.step) == ([0, 1, 4], 1)
    expect(desktop["#announcer"]).to_contain_text("released")
    keys.press("r")
    desktop.expect_step(2)
    expect(desktop["#die-1"]).to_be_focused()
    keys.press("R")
    desktop.expect_step(3)
    expect(desktop["#roll"]).to_be_focused()
    keys.press("Enter")

    for turn in range(13):
        if turn:
            expect(desktop["#roll"]).to_be_focused()
            expect(desktop["#announcer"]).to_contain_text("Scored")
            keys.press("Space")
            desktop.expect_step(2 * turn + 3)
        tab_to("button.row")
        for key in ("Enter", "Escape", "Enter", "Enter"):
            keys.press(key)
        desktop.expect_step(2 * turn + 4)
    expect(desktop["#announcer"]).to_contain_text("You scored")
    assert Move.objects.get(sequence=1).held == "014"


def test_hold_hold_roll_on_a_slow_line_rolls_with_both(phone):
    phone.go("/?mode=classic").press("#roll")
    opening = phone.faces()
    phone.slow_down(150)
    for target in ("#die-0", "#die-3", "#roll", "#die-1"):  # the last while the roll is out
        phone[target].dispatch_event("click")
    phone.expect_step(2)
    assert Move.objects.get(sequence=1).held == "03"
    assert (phone.faces()[0], phone.faces()[3]) == (opening[0], opening[3])
    assert phone.held() == [0, 1, 3]


@pytest.mark.parametrize(("latency", "gap"), [(150, 0), (0, 60)])
def test_a_double_click_is_one_move(desktop, latency, gap):
    desktop.go("/?mode=classic").slow_down(latency)
    for step, target in enumerate(("#roll", "#roll", "#confirm"), start=1):
        if target == "#confirm":
            desktop["#row-chance"].click()
        desktop[target].dblclick(delay=gap)
        desktop.expect_step(step)
        desktop.page.wait_for_timeout(500)
        assert Move.objects.count() == step


def test_a_roll_or_commit_is_one_request(phone):
    requests = []
    phone.go("/?mode=classic").page.on("request", lambda request: requests.append(request))
    phone.play_turns(2)
    assert [each.method for each in requests if "/static/" not in each.url] == ["POST"] * 4


def test_roll_pressed_before_a_bank_is_answered_is_kept(phone):
    phone.go("/?mode=rush").press("#roll")
    phone.slow_down(600)
    for key in "bbrr":
        phone.page.keyboard.press(key)
    phone.expect_step(3)
    phone.page.wait_for_timeout(1000)
    assert [move.kind for move in Move.objects.order_by("sequence")] == ["roll", "bank", "roll"]


def test_holds_survive_an_immediate_reload_on_a_slow_line(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.slow_down(150)
    for die in (0, 2, 4):
        phone[f"#die-{die}"].dispatch_event("click")
    phone.page.reload()
    expect(phone["[name=hold]:checked"]).to_have_count(3)
    expect(phone["#board[data-unsaved]"]).to_have_count(0)
    assert Game.objects.get().held == "024"


def test_back_and_a_second_tab_show_the_same_game(phone):
    phone.go("/?mode=traditional").play_turns(1)
    phone.go("/rules/").page.go_back()
    phone.expect_step(2)
    expect(phone[".masthead"]).to_be_visible()

    second = Table(phone.page.context.new_page()).go("/")
    second.press("#roll")
    phone.set_hidden(False)
    phone.expect_step(3)
    assert phone.faces() == second.faces()


def test_a_refusal_is_shown_on_the_board(phone):
    phone.go("/?mode=classic").press("#roll")
    for key in "12345r":
        phone.page.keyboard.press(key)
    expect(phone["#prompt"]).to_contain_text("All five dice are held")
    expect(phone["#announcer"]).to_contain_text("All five dice are held")
    expect(phone["[name=hold]:checked"]).to_have_count(5)
    assert "422" in phone.errors.pop()
    phone["#row-chance"].click()
    expect(phone["#question"]).to_be_visible()
    expect(phone[".refused"]).to_have_count(0)


def test_new_game_asks_in_place_and_can_be_cancelled(phone):
    phone.go("/?mode=traditional").press("#roll")
    phone["#new-game"].click()
    phone["#keep-playing"].click()
    expect(phone["#new-game"]).to_be_focused()
    assert phone.step == 1
    phone["#new-game"].click()
    phone["#agree"].click()
    phone.expect_step(0)
    assert str(Game.objects.latest("pk").uuid) in phone.page.url


def test_the_page_says_when_the_network_is_away_and_then_goes_on(phone):
    phone.go("/?mode=classic").press("#roll")
    faces = phone.faces()
    phone.page.context.set_offline(True)
    phone["#die-2"].click()
    with phone.page.expect_event("requestfailed", lambda request: "/roll/" in request.url):
        phone["#roll"].click()
    expect(phone["#prompt"]).to_contain_text("Cannot reach the server")
    assert (phone.faces(), phone.held()) == (faces, [2])
    phone.page.context.set_offline(False)
    phone.press("#roll")
    assert Move.objects.get(sequence=1).held == "2"
    phone.errors.clear()


@pytest.mark.parametrize("cookie", ["csrftoken", "sessionid"])
def test_an_expired_cookie_leads_to_a_whole_page_and_back_to_the_game(phone, ann, cookie):
    phone.enter("Ann").press("#roll")
    phone.page.context.clear_cookies(name=cookie)
    with phone.page.expect_navigation():
        phone["#roll"].click()
    if cookie == "sessionid":
        phone["main"].get_by_role("link", name="Sign in").click()
        phone.page.get_by_label("Username").fill("ann")
        phone.page.get_by_label("Password").fill(PASSWORD)
        phone.page.keyboard.press("Enter")
    phone.expect_step(1)
    phone.press("#roll")
    phone.errors.clear()
