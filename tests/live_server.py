"""The server that browser tests visit. It runs in process, so a test can reach its database.

pytest-django's own serves static files as they are written. This one takes its name, and serves
them as `yacht serve` does: collected, minified and hashed, through WhiteNoise.
"""

from pathlib import Path

import pytest
from django.test import override_settings
from pytest_django.live_server_helper import LiveServer

from config import settings as production
from tests.site import collected_files


def _as_served():
    return override_settings(
        STATIC_ROOT=collected_files(),
        STORAGES=production.STORAGES,
        WHITENOISE_ROOT=Path(__file__).parent / "site_root",  # scripts that tests add to a page
    )


@pytest.fixture(scope="session")
def running_server():
    server = LiveServer("localhost", start=False)
    server.thread.static_handler = lambda application: application
    with _as_served():  # WhiteNoise lists its files as it starts
        server.start()
    yield server
    server.stop()


@pytest.fixture
def live_server(running_server):
    with _as_served():
        yield running_server
