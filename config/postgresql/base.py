"""Django's PostgreSQL backend, with a limit on how long a request waits for a silent server.

The limit is kept on this side. A frozen server enforces no statement_timeout, and TCP sees nothing
wrong while its host, or a pooler in front, still acknowledges packets.
"""

from collections.abc import Generator
from threading import Lock
from time import monotonic
from types import SimpleNamespace
from typing import Any

import psycopg
from django.core.signals import request_started
from django.db.backends.postgresql import base
from django.dispatch import receiver

PING_SECONDS = 2
QUERY_SECONDS = 20


class _Process:
    is_serving = False  # migrations and commands may take as long as they need
    is_in_doubt = False  # the server has failed to answer, and has not answered since
    probe = Lock()


@receiver(request_started)
def _note_serving(**signal: Any) -> None:
    _Process.is_serving = True


class Connection(psycopg.Connection[Any]):
    """A psycopg connection that gives up on a server which stays silent during a request."""

    patience = QUERY_SECONDS

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        steps = self._until_silent(gen) if _Process.is_serving else gen
        try:
            return super().wait(steps, *arguments, **options)
        except TimeoutError:
            _Process.is_in_doubt = True
            self.close()
            raise psycopg.OperationalError(f"No answer in {self.patience} seconds.") from None

    def _until_silent(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """Passes on psycopg's steps, and raises TimeoutError once patience runs out.

        psycopg takes a step ten times a second, whether or not anything has arrived.
        """
        deadline, ready = monotonic() + self.patience, None
        try:
            while True:
                wanted = steps.send(ready)
                ready = yield wanted
                if not ready and monotonic() > deadline:
                    raise TimeoutError
        except StopIteration as done:
            return done.value


class DatabaseWrapper(base.DatabaseWrapper):
    # Django has no option for the class of a connection.
    Database = SimpleNamespace(**vars(psycopg) | {"connect": Connection.connect})

    def is_usable(self) -> bool:
        if self.connection is None:
            return False
        self.connection.patience = PING_SECONDS
        try:
            return super().is_usable()
        finally:
            self.connection.patience = QUERY_SECONDS

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Connects to the server.

        While the server is in doubt only one thread tries it, so that the others stay free.
        """
        is_probe = _Process.is_in_doubt
        # Long enough for a probe that succeeds, so that nobody is refused once the server is back.
        if is_probe and not _Process.probe.acquire(timeout=0.2):
            raise psycopg.OperationalError("The database has stopped answering.")
        try:
            connection = super().get_new_connection(conn_params)
        except psycopg.errors.ConnectionTimeout:
            _Process.is_in_doubt = True
            raise
        finally:
            if is_probe:
                _Process.probe.release()
        _Process.is_in_doubt = False
        return connection
