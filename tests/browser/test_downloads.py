"""In an iPhone's home-screen app, files go to the share sheet. Chromium stands in for the app."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.table import eventually
from tests.factories import finished
from tests.pages import url

# A share sheet that notes each file, after refusing with any errors in `refusals`.
HOME_SCREEN_APP = """
    navigator.standalone = true;
    Object.assign(window, {refusals: [], shared: []});
    navigator.share = async ({files: [file]}) => {
        if (refusals.length) throw new DOMException("", refusals.shift());
        shared.push({name: file.name, type: file.type, text: await file.text()});
    };
"""


@pytest.fixture
def game(transactional_db, ann):
    return finished(ann)


@pytest.fixture
def app(phone, game):
    phone.enter("Ann").page.add_init_script(HOME_SCREEN_APP)
    return phone


def link_on(table, path, words):
    table.page.goto(path, wait_until="networkidle")
    table["#data, .fair"].evaluate_all("folds => folds.forEach(each => each.open = true)")
    return table.page.get_by_role("link", name=words)


def shared(table):
    eventually(table, lambda: table.page.evaluate("shared"))
    return table.page.evaluate("shared")


def test_each_kind_of_file_goes_to_the_share_sheet_and_the_page_stays(app, game):
    for path, words, name, kind in [
        ("/history/", "CSV", "yacht-history-ann.csv", "text/csv"),
        ("/accounts/", "JSON", "yacht-history-ann.json", "application/json"),
        (url(game), "This game as JSON", "record.json", "application/json"),
    ]:
        link_on(app, path, words).click()
        [file] = shared(app)
        assert (file["name"], file["type"]) == (name, kind)
        assert str(game.uuid) in file["text"]
        assert app.page.url.endswith(path)


def test_a_file_that_came_too_late_for_its_tap_is_offered_by_the_next(app):
    link = link_on(app, "/history/", "CSV")
    app.page.evaluate("refusals.push('NotAllowedError')")
    link.click()
    expect(app["main [role=status]"]).to_contain_text("Tap again")
    app.check_accessible()
    app.page.route("**/export.csv*", lambda route: route.abort())
    link.click()
    assert len(shared(app)) == 1


def test_an_error_page_is_not_offered_as_the_file(app):
    link = link_on(app, "/history/", "CSV")
    app.page.route("**/export.csv*", lambda route: route.fulfill(status=503))
    link.click()
    expect(app["main [role=status]"]).to_contain_text("The download failed")
    assert app.page.evaluate("shared") == []
    assert "503" in app.errors.pop()


def test_someone_who_was_signed_out_is_asked_to_sign_in(app):
    link = link_on(app, "/history/", "CSV")
    app.page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    link.click()
    expect(app[".toasts"]).to_contain_text("nothing was downloaded")


def test_a_browser_downloads_as_ever(phone, game):
    link = link_on(phone.enter("Ann"), "/history/", "CSV")
    with phone.page.expect_download() as download:
        link.click()
    assert download.value.suggested_filename == "yacht-history-ann.csv"


def test_the_reminder_goes_to_the_share_sheet_with_its_hour(app):
    app.page.goto("/daily/", wait_until="networkidle")
    app["#reminder"].evaluate("fold => fold.open = true")
    app["#hour"].select_option("7")
    app.page.get_by_role("button", name="Add to my calendar").click()
    [file] = shared(app)
    assert (file["name"], file["type"]) == ("yacht-daily.ics", "text/calendar")
    assert "T070000" in file["text"]
