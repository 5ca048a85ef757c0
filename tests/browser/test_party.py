import pytest
from django.test import Client
from playwright.sync_api import expect

from games.core.log import state_of
from games.models import Game
from games.web.kept import KEPT_COOKIE
from tests.browser.table import DESKTOP
from tests.factories import UserFactory, play_on

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve"]


def shown(table):
    """The scores on the card that can be seen."""
    texts = table[".cell.locked:visible"].evaluate_all("all => all.map(e => e.lastChild.data)")
    return list(map(int, texts))


def test_five_play_on_one_phone(phone):
    phone.go("/?mode=two_player").seat([*NAMES[:2], "Gone", *NAMES[2:]], "classic")
    expect(phone["#add-seat"]).to_be_disabled()
    phone.tap("[aria-label='Remove player 3']")
    expect(phone["[name=name]"]).to_have_count(5)
    expect(phone[".mode-menu summary"]).to_have_text("Mode: Party")
    phone.check_accessible()
    phone.play_turns(2)
    expect(phone[".whose"]).to_have_text("Cy\u2019s turn")

    game = play_on(Game.objects.get(), turns=62)
    state = state_of(game)
    phone.page.reload()
    phone.press("#roll")
    assert shown(phone) == list(state.filled(2).values())
    expect(phone[".total b"]).to_have_text(list(map(str, state.totals)))
    phone["#show-0"].tap()
    assert shown(phone) == list(state.filled(0).values())
    phone["button.row:enabled"].tap(force=True)
    expect(phone["#confirm"]).to_be_hidden()
    assert "Tap Cy\u2019s total to go back" in phone[".talk"].inner_text()
    phone.check_accessible()
    phone["#show-2"].tap()
    expect(phone["#other-card"]).to_be_hidden()
    phone.commit()
    phone.play_turns(2)

    game.refresh_from_db()
    totals = state_of(game).totals
    ranked = sorted(zip(NAMES, totals, strict=True), key=lambda seat: -seat[1])
    expect(phone[".ranking bdi"]).to_have_text([name for name, _ in ranked])
    expect(phone["#headline"]).to_contain_text(ranked[0][0])
    phone.check_accessible()
    phone.page.set_viewport_size(DESKTOP)
    assert sum(shown(phone)) == sum(totals)
    phone.check_accessible()

    phone.page.get_by_label("Review Dee").click()
    expect(phone[".seat-links [aria-current]"]).to_have_text("Dee")
    phone.page.get_by_role("link", name="Play again").click()
    expect(phone["#card-classic"]).to_have_attribute("aria-pressed", "true")
    assert [field.input_value() for field in phone["[name=name]"].all()] == NAMES


def test_seats_and_other_cards_need_no_javascript(open_table):
    table = open_table(java_script_enabled=False).go("/?mode=two_player")
    table.seat(NAMES[:4], "classic")
    table["[aria-label='Remove player 1']"].click()
    expect(table["[name=name]"]).to_have_count(3)
    table.press("#roll")
    game = play_on(Game.objects.get(), turns=1)
    assert (game.names, game.card) == (NAMES[1:4], "classic")
    table.page.reload()
    expect(table[".cell.locked:visible"]).to_have_count(0)
    table["#show-0"].check()
    expect(table[".cell.locked:visible"]).to_have_count(1)
    expect(table["#other-card"]).to_be_visible()


@pytest.mark.smoke
def test_on_a_desktop_each_total_stands_under_its_players_column(desktop):
    desktop.go("/?mode=two_player").seat(NAMES, "classic")
    desktop.press("#roll")
    play_on(Game.objects.get(), turns=5)
    desktop.page.reload()

    def middles(elements):
        boxes = [each.bounding_box() for each in elements.all()]
        return [box["x"] + box["width"] / 2 for box in boxes]

    names = middles(desktop[".party .seats bdi"])
    assert len(set(names)) == 5
    assert middles(desktop["#row-ones .cell"]) == pytest.approx(names, abs=1)
    assert middles(desktop[".party .total b"]) == pytest.approx(names, abs=1)


def test_each_player_keeps_their_own_seat(phone, desktop, as_ann, settings):
    bob = Client()
    bob.force_login(UserFactory(username="Bob"))
    phone.go("/")
    cookies = {
        settings.SESSION_COOKIE_NAME: as_ann.session.session_key,
        KEPT_COOKIE: bob.session.session_key,
    }
    phone.page.context.add_cookies(
        [{"name": name, "value": key, "url": phone.page.url} for name, key in cookies.items()]
    )
    phone.go("/?mode=two_player")
    names, marked = phone["[name=name]"], phone["[name=mark][aria-pressed=true]"]
    names.nth(0).fill("Gran")
    names.nth(1).fill("ann")
    expect(marked).to_have_id("mark-1")
    phone.tap("#pick-0")
    expect(names.nth(2)).to_have_value("Bob")
    phone.tap("#mark-1")
    expect(marked).to_have_count(0)
    phone.page.reload()
    expect(names).to_have_count(3)
    expect(marked).to_have_count(0)
    phone["#mark-1"].press("Enter")  # a tap this soon on so small a button would be a bounce
    expect(marked).to_have_id("mark-1")
    phone.check_accessible()
    phone.press("#roll")
    play_on(Game.objects.get(), turns=35)
    phone.page.reload()
    phone.play_turns(1)
    expect(phone["#whose-2"]).to_contain_text("In their record")
    phone.page.get_by_role("button", name="Send a copy").click()
    link = phone["#whose-0 [data-share]"].get_attribute("data-share")
    phone.check_accessible()

    desktop.go(link).check_accessible()
    desktop["#claim"].click()
    expect(desktop["#whose-0 .badge"]).to_have_text("Me")
    assert sorted(Game.objects.values_list("own_seat", flat=True)) == [0, 1, 2]


def test_six_columns_leave_each_label_a_line_beside_the_names(open_table):
    table = open_table({"width": 820, "height": 700}).go("/?mode=two_player")
    table.seat("ABCDEF", "classic")
    heights = table[".party .label b"].evaluate_all("all => all.map(each => each.offsetHeight)")
    assert (len(heights), len(set(heights))) == (13, 1)
