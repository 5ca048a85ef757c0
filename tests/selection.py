"""Which tests a run takes.

A plain run takes the quick tests that run in process, and those marked `smoke`. Whether a test
needs a browser or a server goes by what it uses, so a new one needs no marking.
"""

import pytest

from tests import postgres
from tests.isolation import ON_POSTGRES
from tests.site import Site

SERVER_FIXTURES = {"browser_type", "live_server", "site"}
BROWSERS = {"browser_type", "firefox", "webkit"}
DATABASE_FIXTURES = {"django_db_setup", "live_server", "site"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Take every browser, server and sweep.")
    parser.addoption("--fast", action="store_true", help="Leave out browsers, servers and sweeps.")


def pytest_collection_modifyitems(config, items):
    def is_wanted(test):
        is_long = needs_a_server(test) or test.get_closest_marker("slow")
        if is_long and not takes_long_test(config, test):
            return False
        if ON_POSTGRES:  # a browser shows what the page does, which is the same on either
            return touches_the_database(test) and not BROWSERS.intersection(test.fixturenames)
        return True

    config.hook.pytest_deselected(items=[test for test in items if not is_wanted(test)])
    items[:] = filter(is_wanted, items)


def takes_long_test(config, test):
    if config.getoption("fast"):
        return False
    names_paths = config.args_source == pytest.Config.ArgsSource.ARGS
    is_asked_for = names_paths or any(map(config.getoption, ("all", "keyword", "markexpr")))
    return is_asked_for or bool(test.get_closest_marker("smoke"))


def needs_a_server(test):
    return bool(SERVER_FIXTURES.intersection(test.fixturenames)) or _imports(test, Site)


def touches_the_database(test):
    """A test that starts a site of its own is on SQLite, unless its module looks for PostgreSQL."""
    return bool(
        DATABASE_FIXTURES.intersection(test.fixturenames)
        or test.get_closest_marker("django_db")
        or _imports(test, postgres)
        or "ON_POSTGRES" in vars(test.module)
    )


def _imports(test, thing):
    return any(value is thing for value in vars(test.module).values())
