"""The transaction that the writes of play run in."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import monotonic

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

_TURN_SECONDS = 0.05  # the longest that the first in line waits for a writer outside the queue

# After a write has waited out the whole timeout, this process's writes try once and do not wait,
# until one succeeds or this time passes. Requests that were waiting for a thread would otherwise
# each start a timeout of their own.
_impatient_until = 0.0


@contextmanager
def queued_transaction() -> Iterator[None]:
    """`transaction.atomic` for the writes of play, which on SQLite first wait their turn.

    SQLite has one writer, and the others poll with ever longer sleeps, so under load an unlucky
    move waits a second. A lock on the data folder wakes the next in line at once. Nothing but
    speed depends on it.
    """
    connection = connections[DEFAULT_DB_ALIAS]  # once, since each look-up takes a while
    with ExitStack() as stack:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            _begin_in_turn(connection, stack)
        else:
            stack.enter_context(transaction.atomic())
        yield


def _begin_in_turn(connection: BaseDatabaseWrapper, stack: ExitStack) -> None:
    global _impatient_until
    timeout = connection.settings_dict["OPTIONS"]["timeout"]
    arrived = monotonic()
    patience = 0 if arrived < _impatient_until else timeout
    stack.callback(_set_busy_timeout, connection, timeout)
    _set_busy_timeout(connection, min(patience, _TURN_SECONDS))

    folder = os.open(settings.DATA_DIR, os.O_RDONLY)
    stack.callback(os.close, folder)
    fcntl.flock(folder, fcntl.LOCK_EX)
    with suppress(OperationalError):
        stack.enter_context(transaction.atomic())
    if not connection.in_atomic_block:
        # Something else is writing. Waiting for it outside the queue lets timeouts run together.
        fcntl.flock(folder, fcntl.LOCK_UN)
        _set_busy_timeout(connection, max(0, arrived + patience - monotonic()))
        try:
            stack.enter_context(transaction.atomic())
        except OperationalError:
            _impatient_until = monotonic() + timeout
            raise
    _impatient_until = 0.0


def _set_busy_timeout(connection: BaseDatabaseWrapper, seconds: float) -> None:
    connection.ensure_connection()
    connection.connection.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")
