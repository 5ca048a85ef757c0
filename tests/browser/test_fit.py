"""The board fits small screens, and large text cuts nothing."""

import pytest
from playwright.sync_api import expect

from games.rules import MODES

SCREENS = [(360, 550), (375, 553), (390, 664), (660, 300), (844, 340), (1366, 657)]

# Text that leaves its box or the page, boxes that overlap, and rows too low to tap.
FAULTS = """() => {
    scrollTo(0, document.body.scrollHeight); // where the tray no longer lies over the card
    const shown = selector => [...document.querySelectorAll(selector)].filter(
        each => each.checkVisibility());
    const box = each => each.getBoundingClientRect();
    const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
        && a.top >= b.top - 2 && a.bottom <= b.bottom + 2;
    const textBox = each => {
        const range = document.createRange();
        range.selectNodeContents(each);
        return range.getBoundingClientRect();
    };
    const parts = shown(`.masthead > *, .counters > *, .records p, .fair svg, button.row, .total,
        .talk > *, .gauges > p, .slot, .tray .button`);
    const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
    const extent = each => each.matches(".records p") ? textBox(each) : box(each);
    return [
        ...shown(".label > :not(.sr)")
            .filter(each => !inside(textBox(each), box(each.closest(".row")))),
        ...shown(".label, .tray .button").filter(each => each.scrollWidth > each.clientWidth + 1),
        ...shown("button.row").filter(each => box(each).height < 31.9 + 2 * (innerWidth < 900)),
        ...parts.filter((a, n) => parts.slice(n + 1).some(b => cross(extent(a), extent(b)))),
    ].map(each => each.outerHTML.slice(0, 120));
}"""
OVERFLOW = """() => {
    const page = document.documentElement;
    return [page.scrollWidth - page.clientWidth, page.scrollHeight - page.clientHeight];
}"""


def check(table):
    for width, height in SCREENS:
        table.page.set_viewport_size({"width": width, "height": height})
        found = (table.page.evaluate(OVERFLOW), table.page.evaluate(FAULTS))
        assert found == ([0, 0], []), (width, height)
    for size in (20, 24, 32):
        table.page.evaluate(f"document.documentElement.style.fontSize = '{size}px'")
        for width, height in ((360, 550), (660, 300), (1280, 800)):
            table.page.set_viewport_size({"width": width, "height": height})
            found = (table.page.evaluate(OVERFLOW)[0], table.page.evaluate(FAULTS))
            assert found == (0, []), (size, width, height)
    table.page.evaluate("document.documentElement.style.fontSize = ''")


@pytest.mark.parametrize("mode", MODES)
def test_the_dice_roll_and_the_whole_card_fit_in_every_state(open_table, mode):
    table = open_table().go(f"/?mode={mode}")
    check(table)
    for number, name in enumerate(table["[name=name]"].all()):
        name.fill(f"Wilhelmina Woolwort{number}")
    table.press("#roll")
    check(table)
    table["#new-game"].press("Enter")
    expect(table["#asked"]).to_be_visible()
    check(table)
    table["#keep-playing"].press("Enter")
    if MODES[mode].allows_hints:
        for button in ("#hint", "#agree"):
            table[button].press("Enter")
        expect(table[".hints"]).to_be_visible()
        check(table)


@pytest.mark.parametrize("card", ["traditional", "classic"])
def test_the_dice_roll_and_the_whole_card_fit_with_six_seats_in_play(open_table, card):
    table = open_table().go("/?mode=party")
    table.seat([f"Wilhelmina Woolwort{number}" for number in range(6)], card)
    check(table)
    table.press("#roll")
    check(table)
    table.commit()
    check(table)
    table["#new-game"].press("Enter")
    expect(table["#asked"]).to_be_visible()
    check(table)
