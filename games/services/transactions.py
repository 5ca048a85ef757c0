import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.db import connection, transaction


@contextmanager
def queued_transaction() -> Iterator[None]:
    """`transaction.atomic` for the writes of play, which on SQLite first wait their turn.

    SQLite has one writer, and the others poll with ever longer sleeps, so under load an unlucky
    move waits a second. A lock on the data folder wakes the next in line at once. Nothing but
    speed depends on it.
    """
    with ExitStack() as stack:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            folder = os.open(settings.DATA_DIR, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        with transaction.atomic():
            yield
