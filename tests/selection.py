"""Which tests a run takes. It goes by what each one uses, so a new test needs no marking."""

from tests import postgres
from tests.isolation import ON_POSTGRES
from tests.site import Site

SERVER_FIXTURES = {"browser_type", "live_server", "site"}
BROWSERS = {"browser_type", "webkit"}
DATABASE_FIXTURES = {"django_db_setup", "live_server", "site"}


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="Leave out browsers, servers and sweeps.")


def pytest_collection_modifyitems(config, items):
    def is_wanted(test):
        if config.getoption("fast") and (needs_a_server(test) or test.get_closest_marker("slow")):
            return False
        if ON_POSTGRES:  # a browser shows what the page does, which is the same on either
            return touches_the_database(test) and not BROWSERS.intersection(test.fixturenames)
        return True

    config.hook.pytest_deselected(items=[test for test in items if not is_wanted(test)])
    items[:] = filter(is_wanted, items)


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
