import shutil

import pytest

from tests.browser.table import DESKTOP, PHONE, Table
from tests.isolation import require


@pytest.fixture(scope="session")
def browser_type_launch_args():
    names = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    advice = "The browser tests need chromium on PATH. On Debian: apt-get install chromium"
    return {"executable_path": require(found, advice)}


@pytest.fixture(scope="session")
def browser(launch_browser):
    """Chromium's headless shell, where installed, opens a page for a quarter of the work."""
    shell = shutil.which("chromium-headless-shell")
    with launch_browser(**{"executable_path": shell} if shell else {}) as launched:
        yield launched


@pytest.fixture
def open_table(live_server, browser):
    """Opens a new browser. Unless a test clears them, console errors fail it."""
    tables = []

    def open_one(viewport=PHONE, **options):
        options.setdefault("reduced_motion", "reduce")  # drawing frames is most of a test's work
        context = browser.new_context(base_url=live_server.url, viewport=viewport, **options)
        tables.append(Table(context.new_page()))
        return tables[-1]

    yield open_one
    for table in tables:
        table.page.context.close()
    assert [error for table in tables for error in table.errors] == []


@pytest.fixture
def phone(open_table):
    return open_table(has_touch=True)


@pytest.fixture
def desktop(open_table):
    return open_table(DESKTOP)
