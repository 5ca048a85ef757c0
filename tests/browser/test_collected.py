"""The static files that a browser gets mean what their sources say."""

import re
from pathlib import Path
from urllib.parse import urljoin

import pytest
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from playwright.sync_api import expect

from tests.browser.table import PHONE, Table
from tests.site import Site

# Each rule as Chromium writes it back, a line each. It gives back a value that holds var(), and
# a custom property's, as it was typed, so spaces that follow a comma or another space are ignored.
PARSE = r"""text => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    const tidy = rule => rule.cssText.replace(/\s+/g, " ").replaceAll(", ", ",");
    return [...sheet.cssRules].flatMap(rule => tidy(rule).split("}"));
}"""


def style_sheets():
    names = [name for finder in finders.get_finders() for name, _ in finder.list([])]
    return [name for name in names if re.fullmatch(r"games/.*\.css", name)]


@pytest.mark.smoke
def test_chromium_parses_the_same_rules_from_the_sources_and_from_what_is_served(desktop):
    assert "games/board-yacht.css" in style_sheets()
    for name in style_sheets():
        source = Path(finders.find(name)).read_text()
        served = desktop.page.request.get(static(name)).text()
        assert len(served) < len(source)
        served = re.sub(r'\.[0-9a-f]{12}(\.svg")', r"\1", served)  # a picture's name gains its hash
        rules = desktop.page.evaluate(PARSE, source)
        assert rules
        assert desktop.page.evaluate(PARSE, served) == rules


@pytest.mark.smoke
def test_a_real_site_plays_a_turn_with_the_files_that_the_other_tests_get(browser, phone, tmp_path):
    def files_of(table):
        links = "all => all.map(each => each.getAttribute('src') ?? each.getAttribute('href'))"
        paths = table["script[src], link[rel=stylesheet]"].evaluate_all(links)
        replies = [table.page.request.get(urljoin(table.page.url, path)) for path in paths]
        return paths, [(reply.headers["cache-control"], reply.text()) for reply in replies]

    with Site(tmp_path) as site, browser.new_page(viewport=PHONE) as page:
        table = Table(page).go(f"http://127.0.0.1:{site.port}/?mode=rush")
        assert files_of(table) == files_of(phone.go("/?mode=rush"))
        page.evaluate("window.isSamePage = true")
        table.press("#roll")
        table.press("#bank", steps=2)
        expect(table["#clock"]).to_be_visible()
        assert page.evaluate("window.isSamePage")
        assert table.errors == []
