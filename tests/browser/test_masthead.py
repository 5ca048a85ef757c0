"""The header and the reading pages, on small screens and with large text."""

from datetime import timedelta
from itertools import pairwise
from random import Random

import pytest
from playwright.sync_api import expect

from games.accounts.services import ask_for_new_name
from games.lib import time
from games.maintenance import demo
from games.models import Player
from games.rules import MODES
from tests.factories import finished, play_on, start
from tests.strategies import at_random

# Text that leaves the screen, or the nearest box that is drawn around it.
SPILLS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const range = document.createRange(), found = [];
    const boxes = "th, td, .button, .figures div, .bests a, .comparison div, .sheet, .menu a, body";
    while (texts.nextNode()) {
        const parent = texts.currentNode.parentElement;
        if (!parent.checkVisibility() || parent.closest(".sr, svg, pre, .me, #table")) continue;
        range.selectNodeContents(texts.currentNode);
        const box = parent.closest(boxes).getBoundingClientRect();
        const text = range.getBoundingClientRect();
        if (text.width && (text.left < box.left - 1 || text.right > box.right + 1)) {
            found.push(texts.currentNode.data.trim());
        }
    }
    const page = document.documentElement;
    return page.scrollWidth > page.clientWidth ? ["the page", ...found] : found;
}"""


def resize(table, width, height, text=16):
    table.page.set_viewport_size({"width": width, "height": height})
    table.page.evaluate(f"document.documentElement.style.fontSize = '{text}px'")


@pytest.mark.parametrize("mode", MODES)
def test_a_boards_header_is_one_line_and_its_menus_fit_the_screen(phone, mode):
    phone.go(f"/?mode={mode}")
    for screen in ((320, 550), (360, 550), (402, 700), (660, 300)):
        resize(phone, *screen)
        assert phone[".masthead"].bounding_box()["height"] == 44, screen
        for menu in (".mode-menu", ".site-menu"):
            phone[f"{menu} summary"].tap()
            for link in phone[f"{menu} a"].all():
                expect(link).to_be_in_viewport(ratio=1)
            phone.page.keyboard.press("Escape")


def test_with_large_text_every_entry_of_a_menu_can_be_reached(phone):
    phone.go("/?mode=classic")
    for screen in ((320, 550, 32), (660, 300, 16), (660, 300, 18), (660, 300, 32)):
        resize(phone, *screen)
        for menu in (".mode-menu", ".site-menu"):
            phone[f"{menu} summary"].tap()
            assert phone.page.evaluate(SPILLS) == [], screen
            for link in phone[f"{menu} :is(a, button)"].all():
                link.tap(trial=True)
            phone.page.keyboard.press("Escape")


def test_the_dailys_mark_goes_with_its_last_move(phone, ann):
    play_on(start(ann, "daily"), turns=12)
    phone.enter("Ann").go("/?mode=classic")
    expect(phone["#to-daily"]).to_have_accessible_name("Daily Still to play today")
    phone[".mode-menu summary"].tap()
    phone.check_accessible()
    phone["#to-daily"].tap()
    expect(phone["#board"]).to_have_attribute("data-mode", "daily")
    expect(phone["#to-daily .due"]).to_be_visible()
    phone.page.wait_for_load_state()
    phone.play_turns(1)
    expect(phone["#to-daily"]).to_have_accessible_name("Today")


def test_large_text_spills_from_no_reading_page(phone, ann):
    random, player = Random(0), Player.objects.create(user=ann)
    list(demo.play_games(player, 26, 3, random))
    list(demo.play_games(player, 4, 3, random, MODES["daily"]))
    game = finished(ann, choose=at_random(random)).get_absolute_url()
    closed = f"/daily/{time.today() - timedelta(days=2)}/"
    spills = {}

    def look_at(*paths):
        for path in paths:
            phone.go(path)["main details"].evaluate_all("all => all.forEach(d => d.open = true)")
            for screen in ((320, 550, 16), (320, 550, 32), (360, 550, 24), (820, 600, 32)):
                resize(phone, *screen)
                if found := phone.page.evaluate(SPILLS):
                    spills[path, screen] = found[:5]

    look_at("/accounts/login/", "/accounts/signup/", "/practice/", "/history/")
    phone.enter("Ann")
    look_at("/rules/", "/history/", "/history/?page=2", "/stats/?mode=classic", "/daily/", closed)
    look_at("/stats/", "/improve/", "/friends/", f"/tables/{time.today():%Y-%m}/")
    look_at(f"{game}review/", "/accounts/", "/accounts/delete/", "/accounts/password/change/")
    assert spills == {}


def test_the_request_for_a_new_name_stays_clear_of_the_board_and_its_header(phone, ann):
    phone.enter("Ann")
    ask_for_new_name(ann, "Ann", "It is rude")
    phone.go("/?mode=classic")
    expect(phone[".asked"]).to_have_css("animation-name", "none")
    for screen in ((375, 667), (667, 375)):
        resize(phone, *screen)
        boxes = [phone[each].bounding_box() for each in (".masthead", ".asked p", ".card")]
        assert all(a["y"] + a["height"] <= b["y"] for a, b in pairwise(boxes)), screen


@pytest.mark.parametrize("language", ["de", "es", "pt-BR"])
def test_on_a_tablet_the_accounts_name_is_whole_and_clear_of_mute(open_table, ann, language):
    table = open_table({"width": 800, "height": 600}, locale=language).enter("Ann")
    name, mute = (table[each].bounding_box() for each in (".site-links .me", "#mute"))
    assert name["x"] + name["width"] <= mute["x"] + 0.5
    assert table[".site-links .me"].evaluate("me => me.scrollWidth <= me.clientWidth")
