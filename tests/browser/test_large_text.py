"""Where large text makes the board scroll, the dice and any question stay in view."""

import pytest
from playwright.sync_api import expect

SMALL_PHONE = (375, 553)

# Whether all of it is on the screen, with nothing lying over its middle.
IS_IN_VIEW = """each => {
    const {top, bottom, left, right} = each.getBoundingClientRect();
    const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= -1 && bottom <= innerHeight + 1 && each.contains(uppermost);
}"""


def out_of_view(table, *selectors):
    return [each for each in selectors if not table[each].evaluate(IS_IN_VIEW)]


@pytest.fixture
def enlarged(open_table):
    """Opens a browser whose own setting for text is this percentage."""

    def open_one(percent, screen=SMALL_PHONE, **options):
        table = open_table(dict(zip(("width", "height"), screen, strict=True)), **options)
        sizes = {"fontSizes": {"standard": round(16 * percent / 100)}}
        table.page.context.new_cdp_session(table.page).send("Page.setFontSizes", sizes)
        return table

    return open_one


@pytest.mark.parametrize(
    ("percent", "screen"),
    [
        (115, SMALL_PHONE),
        (130, SMALL_PHONE),
        (200, SMALL_PHONE),
        (130, (844, 340)),
        (200, (1280, 657)),
    ],
)
def test_the_dice_and_each_question_are_in_view(enlarged, percent, screen):
    table = enlarged(percent, screen).go("/?mode=classic")
    assert out_of_view(table, "#dice", "#roll") == []
    table.press("#roll")
    for row in ("#row-ones", "#row-chance"):
        table[row].focus()
        assert out_of_view(table, row, "#dice", "#roll") == []
        table.tap(row)
        assert out_of_view(table, "#question", "#dice", "#confirm") == []
        table.page.keyboard.press("Escape")
    for button in ("#hint", "#new-game"):
        table[button].press("Enter")
        expect(table["#asked"]).to_be_visible()
        assert out_of_view(table, "#asked .question", "#dice", "#agree") == []
        table["#keep-playing"].press("Enter")


@pytest.mark.parametrize("percent", [130, 200])
def test_the_card_stays_where_it_was_scrolled_to_through_a_turn(enlarged, percent):
    table = enlarged(percent).go("/?mode=classic")
    table.press("#roll")
    table["#row-fives"].evaluate("row => row.scrollIntoView()")
    place = table["#row-fives"].bounding_box()
    for control, brings in [
        ("#roll", "[data-step='2']"),
        ("#hint", "#asked"),
        ("#keep-playing", "#hint"),
        ("#row-fives", "#confirm"),
        ("#confirm", "[data-step='3']"),
    ]:
        table[control].dispatch_event("click")  # Playwright's own click may scroll
        table[brings].wait_for()
        assert table["#row-fives"].bounding_box() == pytest.approx(place, abs=2), control


@pytest.mark.parametrize("percent", [130, 200])
def test_a_rush_has_its_clock_dice_and_bank_in_view(enlarged, percent):
    table = enlarged(percent).go("/?mode=rush")
    table.press("#roll")
    assert out_of_view(table, "#clock", "#dice", "#roll", "#bank") == []


def test_the_question_is_in_view_without_javascript(enlarged):
    table = enlarged(130, java_script_enabled=False).go("/?mode=classic")
    table.press("#roll")
    table.tap("#row-ones")
    expect(table["#question"]).to_be_visible()
    assert out_of_view(table, "#question", "#dice", "#confirm") == []


def test_where_the_tray_would_hide_the_card_the_page_scrolls_to_the_question(enlarged):
    table = enlarged(200, (660, 300)).go("/?mode=classic")
    table.press("#roll")
    table.tap("#row-ones")
    assert out_of_view(table, "#question", "#confirm") == []


def test_the_question_above_six_names_is_in_view(enlarged):
    table = enlarged(200).go("/?mode=two_player")
    table.seat("ABCDEF", "classic")
    table.press("#roll")
    table["#row-chance"].focus()
    table["#new-game"].press("Enter")
    expect(table["#asked"]).to_be_visible()
    assert out_of_view(table, "#asked .question") == []
