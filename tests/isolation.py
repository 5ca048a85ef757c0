import os
import socket
import time
from contextlib import suppress

import pytest

# A switch, not an address: the tests start a PostgreSQL of their own.
ON_POSTGRES = os.environ.get("TEST_DATABASE") == "postgres"
IN_CI = bool(os.environ.get("CI"))


def without_site_settings(environment):
    """The environment, less everything that could lead to a real site's data or mail."""
    return {
        name: value
        for name, value in environment.items()
        if not name.startswith(("YACHT_", "DJANGO_", "PG", "DATABASE_URL", "EMAIL_URL"))
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_port(port, seconds=10):
    for _ in range(20 * seconds):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)


def require(program, advice):
    """The program's path. Without one, a test is skipped at home and fails in CI."""
    if not program:
        (pytest.fail if IN_CI else pytest.skip)(advice)
    return program
