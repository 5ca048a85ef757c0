"""Naming the players of one device, on a slow line and across a reload."""

import pytest
from playwright.sync_api import expect

from games.models import Game
from tests.browser.table import eventually, hold_back

NAMES = ["Ann", "Bob", "Cy", "Dee"]


def names(table):
    return [field.input_value() for field in table["[name=name]"].all()]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("#add-seat", ["Ann", "Bob", "Cathy", ""]),
        ("#card-traditional", ["Ann", "Bob", "Cathy"]),
        ("[aria-label='Remove player 1']", ["Bob", "Cathy"]),
    ],
)
def test_typing_goes_on_undisturbed_while_a_change_of_seats_is_out(phone, change, expected):
    phone.go("/?mode=two_player").seat(NAMES[:3], "classic")
    request, board = hold_back(phone, "**/seats/"), phone["#board"].element_handle()
    phone.tap(change)
    eventually(phone, lambda: request)
    phone["[name=name]"].last.focus()
    for key in ("End", "ArrowLeft", "a"):
        phone.page.keyboard.press(key)
    request[0].continue_()
    board.wait_for_element_state("hidden")
    phone.page.keyboard.type("th")
    assert names(phone) == expected


def test_a_reload_keeps_the_names_and_the_card_until_their_game_starts(phone):
    phone.go("/?mode=two_player")["[name=name]"].first.fill("Zed")
    phone.page.reload()
    assert names(phone) == ["Zed", ""]
    phone.seat(NAMES, "classic")
    phone["[name=name]"].last.fill("Di")
    for _ in range(2):
        phone.page.reload()
        expect(phone["[name=name]"]).to_have_count(4)
    phone.press("#roll")
    game = Game.objects.get()
    assert (game.names, game.card) == ([*NAMES[:3], "Di"], "classic")
    game.delete()
    assert names(phone.go("/?mode=two_player")) == ["", ""]


@pytest.mark.parametrize(
    ("width", "height", "text"),
    [
        (360, 550, 16),
        (390, 664, 16),
        (412, 840, 16),
        (375, 553, 21),
        (844, 340, 16),
        (1280, 800, 16),
    ],
)
def test_add_player_stays_under_the_finger(open_table, width, height, text):
    table = open_table({"width": width, "height": height}).go("/?mode=two_player")
    table.page.evaluate(f"document.documentElement.style.fontSize = '{text}px'")
    table["#roll"].scroll_into_view_if_needed()
    first = table["#add-seat"].bounding_box()
    for count in range(3, 7):
        table.tap("#add-seat")
        expect(table["[name=name]"]).to_have_count(count)
        expect(table["[name=name]"].last).to_be_focused()
        now = table["#add-seat"].bounding_box()
        for start, size in (("x", "width"), ("y", "height")):
            assert now[start] < first[start] + first[size] / 2 < now[start] + now[size], count


def test_roll_stays_on_a_small_tablets_screen_however_many_play(open_table):
    table = open_table({"width": 820, "height": 600}, locale="de").go("/?mode=party")
    for count in (4, 5, 6):
        table["#add-seat"].press("Enter")
        expect(table["[name=name]"]).to_have_count(count)
        roll = table["#roll"].bounding_box()
        assert table.page.evaluate("scrollY") + roll["y"] + roll["height"] <= 600, count


def test_a_tablet_leaves_room_for_each_name_and_for_the_dice(open_table):
    table = open_table().go("/?mode=party")
    table.seat(NAMES[:4], "classic")
    for width, height in ((820, 660), (900, 700), (1024, 768), (1366, 657)):
        table.page.set_viewport_size({"width": width, "height": height})
        assert table["[name=name]"].first.bounding_box()["width"] >= 80, width
        tray, die = table[".dice"].bounding_box(), table[".slot .die"].last.bounding_box()
        assert die["x"] + die["width"] <= tray["x"] + tray["width"] - 10, width
