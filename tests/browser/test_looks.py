"""Themes, and dice that stay plain to see when a browser recolours the page."""

from base64 import b64encode

import pytest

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
