"""The other browser tests use the scripts as written. A real site serves them minified."""

from playwright.sync_api import expect

from tests.browser.table import PHONE, Table
from tests.site import Site


def test_the_collected_scripts_play_a_turn(browser, tmp_path):
    with Site(tmp_path) as site, browser.new_page(viewport=PHONE) as page:
        table = Table(page).go(f"http://127.0.0.1:{site.port}/?mode=rush")
        page.evaluate("window.isSamePage = true")
        table.press("#roll")
        table.press("#bank", steps=2)
        expect(table["#clock"]).to_be_visible()
        assert page.evaluate("window.isSamePage")
        assert table.errors == []
