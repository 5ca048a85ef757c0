"""Themes, and dice that stay plain to see when a browser recolours the page."""

from base64 import b64encode

import pytest

from games.models import Game
from tests.browser.table import eventually
from tests.factories import play_on

# The contrast between the middle of a picture and a spot near its edge.
CONTRAST = """async png => {
    const bytes = Uint8Array.from(atob(png), each => each.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    const light = x => [...canvas.getImageData(picture.width * x, picture.height / 2, 1, 1).data]
        .slice(0, 3).map((part, n) => (part / 255) ** 2.2 * [0.2126, 0.7152, 0.0722][n])
        .reduce((sum, each) => sum + each, 0.05);
    return Math.max(light(0.5) / light(0.2), light(0.2) / light(0.5));
}"""
PAPER = "getComputedStyle(document.querySelector('#scorecard')).backgroundColor"


@pytest.mark.parametrize("kind", ["", "kept"])
def test_pips_stand_out_in_a_forced_dark_mode(phone, kind):
    phone.go("/?mode=classic").press("#roll")
    paper = phone["#scorecard"].screenshot()
    # As a browser does that takes no notice of a page's own colour scheme.
    phone.page.evaluate("document.documentElement.style.colorScheme = 'normal'")
    session = phone.page.context.new_cdp_session(phone.page)
    session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    assert phone["#scorecard"].screenshot() != paper
    die = phone[".slot .die"].first
    die.evaluate("(die, kind) => { die.dataset.face = 1; die.className += ' ' + kind }", kind)
    die.evaluate("die => die.parentElement.classList.add('hand')")
    assert phone.page.evaluate(CONTRAST, b64encode(die.screenshot()).decode()) >= 3


def test_a_chosen_theme_wins_over_the_devices_and_keeps_the_holds(phone):
    phone.go("/?mode=classic").press("#roll")
    light = phone.page.evaluate(PAPER)
    phone.tap("#die-1")

    def choose(name):
        phone[".site-menu summary"].click()
        with phone.page.expect_navigation():
            phone.page.get_by_role("button", name=name).click()
        return phone.page.evaluate(PAPER)

    dark = choose("Dark")
    assert dark != light
    phone["#die-1:checked"].wait_for(state="attached")
    phone.page.emulate_media(color_scheme="dark")
    assert [choose("Light"), choose("Auto")] == [light, dark]


POINTED_AT = """() => [...document.querySelectorAll("#roll, #dice, .row")]
    .filter(each => getComputedStyle(each, "::after").content.includes("👆"))
    .map(each => each.id.split("-")[0])"""
WAKE_LOCK = """
    window.locks = 0;
    const request = async () => (locks++, {release: () => void locks--});
    Object.defineProperty(navigator, "wakeLock", {value: {request}});
"""


def test_only_a_first_game_points_at_roll_hold_and_score(phone):
    def pointed_at():
        phone.expect_landed()
        return phone.page.evaluate(POINTED_AT)

    phone.go("/?mode=classic")
    assert pointed_at() == ["roll"]
    phone.press("#roll")
    assert pointed_at() == ["dice"]
    phone.tap("#die-0")
    assert pointed_at() == ["roll"]
    phone.press("#roll"), phone.press("#roll")
    assert pointed_at() == ["row"]
    phone.commit()
    assert pointed_at() == []
    phone.go("/?mode=traditional")
    assert pointed_at() == []


@pytest.mark.parametrize(("mode", "in_play"), [("two_player", 1), ("classic", 0)])
def test_the_screen_stays_awake_only_during_a_shared_game(phone, mode, in_play):
    phone.page.add_init_script(WAKE_LOCK)
    phone.go(f"/?mode={mode}").press("#roll")
    game = Game.objects.get()
    play_on(game, turns=game.mode_rules.rounds * game.mode_rules.seats - 1)
    phone.page.reload()
    phone.press("#roll")
    assert phone.page.evaluate("locks") == in_play
    phone.commit()
    eventually(phone, lambda: phone.page.evaluate("locks") == 0)
