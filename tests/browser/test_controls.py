import pytest
from django.conf import settings
from playwright.sync_api import expect

from games.models import Game, Move
from tests.browser.table import Table
from tests.visitor import PASSWORD


@pytest.mark.smoke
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


@pytest.mark.smoke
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


@pytest.mark.smoke
def test_a_roll_or_commit_is_one_request(phone):
    requests = []
    phone.go("/?mode=classic").page.on("request", lambda request: requests.append(request))
    phone.play_turns(2)
    assert [each.method for each in requests if "/static/" not in each.url] == ["POST"] * 4


def test_holds_survive_an_immediate_reload_on_a_slow_line(phone):
    phone.go("/?mode=classic").press("#roll")
    phone.slow_down(150)
    for die in (0, 2, 4):
        phone[f"#die-{die}"].dispatch_event("click")
    phone.page.reload()
    expect(phone["[name=hold]:checked"]).to_have_count(3)
    expect(phone["#board[data-unsaved]"]).to_have_count(0)
    assert Game.objects.get().held == "024"


@pytest.mark.smoke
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
    phone.tap("#new-game")
    expect(phone["#asked"]).to_be_visible()
    expect(phone["button.row:enabled"]).to_have_count(0)
    phone.tap("#keep-playing")
    expect(phone["#new-game"]).to_be_focused()
    assert phone.step == 1
    phone["#new-game"].press("Enter")
    phone.tap("#agree")
    phone.expect_step(0)
    assert str(Game.objects.latest("pk").uuid) in phone.page.url


@pytest.mark.smoke
def test_the_page_says_when_the_network_is_away_and_then_goes_on(phone):
    phone.go("/?mode=classic").press("#roll")
    faces = phone.faces()
    phone.page.context.set_offline(True)
    phone["#die-2"].click()
    with phone.page.expect_event("requestfailed", lambda request: "/roll/" in request.url):
        phone.tap("#roll")
    expect(phone["#prompt"]).to_contain_text("Can’t reach the server")
    assert (phone.faces(), phone.held()) == (faces, [2])
    phone.page.context.set_offline(False)
    expect(phone["#prompt"]).to_contain_text("That move didn’t go through")
    phone.press("#roll")
    assert Move.objects.get(sequence=1).held == "2"
    phone.errors.clear()


@pytest.mark.parametrize(
    "cookie", ["csrftoken", settings.SESSION_COOKIE_NAME], ids=["csrf", "session"]
)
def test_an_expired_cookie_leads_to_a_whole_page_and_back_to_the_game(phone, ann, cookie):
    phone.enter("Ann").press("#roll")
    phone.page.context.clear_cookies(name=cookie)
    with phone.page.expect_navigation():
        phone.tap("#roll")
    if cookie == settings.SESSION_COOKIE_NAME:
        phone["main"].get_by_role("link", name="Sign in").click()
        phone.page.get_by_label("Username").fill("ann")
        phone.page.get_by_label("Password").fill(PASSWORD)
        phone.page.keyboard.press("Enter")
    phone.expect_step(1)
    phone.press("#roll")
    phone.errors.clear()


# As iOS sends them: each tap is a first click. Both are timed here, so load cannot part them.
TWO_TAPS = """async ([selector, gap]) => {
    const {x, y, width, height} = document.querySelector(selector).getBoundingClientRect();
    const at = {clientX: x + width / 2, clientY: y + height / 2};
    const first = 1000 * Math.ceil(performance.now());
    const taps = [0, gap].map(time => Object.defineProperty(
        new MouseEvent("click", {...at, detail: 1, bubbles: true, cancelable: true}),
        "timeStamp", {value: first + time}));
    const tap = event => document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(event);
    const shown = document.getElementById("board");
    tap(taps[0]);
    for (let n = 0; n < 100 && shown.isConnected && !shown.querySelector(".pending"); n++)
        await new Promise(done => setTimeout(done, 50));
    tap(taps[1]);
}"""


@pytest.mark.parametrize(("gap", "moves"), [(200, 2), (600, 3)])
def test_a_second_tap_on_confirm_rolls_only_if_it_is_deliberate(phone, gap, moves):
    phone.go("/?mode=classic").press("#roll")
    phone.tap("#row-chance")
    phone.page.evaluate(
        TWO_TAPS.replace(' && !shown.querySelector(".pending")', ""), ["#confirm", gap]
    )
    phone.expect_step(moves)
    phone.page.wait_for_timeout(300)
    assert Move.objects.count() == moves


@pytest.mark.parametrize(("gap", "moves"), [(200, 1), (600, 2)])
def test_a_second_tap_on_the_chosen_row_confirms_only_if_it_is_deliberate(phone, gap, moves):
    phone.go("/?mode=classic").press("#roll")
    phone.page.evaluate(TWO_TAPS, ["#row-chance", gap])
    phone.expect_step(moves)
    phone.page.wait_for_timeout(300)
    assert Move.objects.count() == moves


def test_a_quick_roll_after_a_hold_is_no_bounce(phone):
    phone.go("/?mode=classic")
    held_between = 'document.getElementById("die-2").click(); tap(taps[1]);'
    phone.page.evaluate(TWO_TAPS.replace("tap(taps[1]);", held_between), ["#roll", 200])
    phone.expect_step(2)
    assert Move.objects.get(sequence=1).held == "2"


def test_shortcuts_work_on_french_russian_and_dvorak_keyboards_and_the_pad(desktop):
    def key(code, key):
        desktop["body"].dispatch_event("keydown", {"code": code, "key": key})

    desktop.go("/?mode=classic").press("#roll")
    for code, sign in (("Digit1", "&"), ("Digit2", "é"), ("Digit4", "'"), ("Numpad5", "Clear")):
        key(code, sign)
    assert desktop.held() == [0, 1, 3, 4]
    key("KeyR", "p")  # Dvorak's P
    expect(desktop["#table.rolling"]).to_have_count(0)
    key("KeyO", "r")
    desktop.expect_step(2)
    key("KeyR", "\N{CYRILLIC SMALL LETTER KA}")
    desktop.expect_step(3)


def test_arrow_keys_go_through_the_open_categories(desktop):
    desktop.go("/?mode=classic").play_turns(1)
    desktop.press("#roll")
    for key, row in (("Down", "twos"), ("Down", "threes"), ("Up", "twos"), ("Up", "chance")):
        desktop.page.keyboard.press(f"Arrow{key}")
        expect(desktop[f"#row-{row}"]).to_be_focused()


def test_enter_in_a_name_goes_to_the_next_and_in_the_last_starts_the_game(desktop):
    desktop.go("/?mode=two_player")["[name=name]"].first.focus()
    desktop.page.keyboard.type("Ann\nBob\n")
    desktop.expect_step(1)
    assert Game.objects.get().names == ["Ann", "Bob"]


def test_the_address_is_replaced_once_in_a_game(phone):
    phone.go("/?mode=traditional").page.evaluate(
        """() => {
            const replace = history.replaceState.bind(history);
            window.calls = 0;
            history.replaceState = (...all) => (window.calls++, replace(...all));
        }"""
    )
    phone.play_turns(3)
    assert phone.page.evaluate("calls") == 1
