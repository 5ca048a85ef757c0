"""Lines up every write to SQLite, from any thread or process. PostgreSQL needs no queue.

SQLite has one writer, and the others poll with ever longer sleeps, so under load an unlucky move
waits for seconds. Here only the first in line polls, for as long as it takes. The others wait on a
lock on the data folder, which the kernel hands on in the order that they asked for it.
"""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import local
from time import monotonic, sleep
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connections
from django.http import HttpRequest
from django.http.response import HttpResponseBase

_Handler = Callable[[HttpRequest], HttpResponseBase]

_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")
_POLL_SECONDS = 0.001
_BRIEF_SECONDS = 0.05  # how long a write waits if it may give up

# After a write has waited out the whole timeout, this process's writes try once and do not wait,
# until one succeeds or this time passes. Requests that were waiting for a thread would otherwise
# each start a timeout of their own.
_impatient_until = 0.0


class _Thread(local):
    is_queueing = False
    may_give_up = False


_thread = _Thread()


def queue_every_write(get_response: _Handler) -> _Handler:
    """Middleware that queues a request's writes, Django's and allauth's included."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        with queued_writes():
            return get_response(request)

    return middleware


@contextmanager
def queued_writes() -> Iterator[None]:
    """Makes each transaction in the block, and each write outside one, wait its turn."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "sqlite" or _thread.is_queueing:
        yield
        return
    _thread.is_queueing = True
    try:
        with connection.execute_wrapper(_in_turn):
            yield
    finally:
        _thread.is_queueing = False


@contextmanager
def unless_busy() -> Iterator[None]:
    """Leaves the block if the database cannot take its write just now.

    It is for what a reading page stores on the side, and can store next time.
    """
    _thread.may_give_up = True
    try:
        with suppress(OperationalError), queued_writes():
            yield
    finally:
        _thread.may_give_up = False


def _in_turn(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    global _impatient_until
    connection = context["connection"]
    if connection.connection.in_transaction or not sql.startswith(_WRITES):
        return execute(sql, params, many, context)
    timeout, arrived = connection.settings_dict["OPTIONS"]["timeout"], monotonic()
    patience = 0 if arrived < _impatient_until else timeout
    if _thread.may_give_up:
        patience = min(patience, _BRIEF_SECONDS)
    write = partial(execute, sql, params, many, context)
    try:
        _set_busy_timeout(connection.connection, _POLL_SECONDS)
        # Whoever is ahead came earlier, and so gives up before a whole timeout has passed.
        with _first_in_line(None if patience == timeout else arrived + patience):
            result = _write_by(arrived + patience, write)
    except OperationalError as error:
        if _is_busy(error) and patience == timeout:
            _impatient_until = monotonic() + timeout
        raise
    finally:
        _set_busy_timeout(connection.connection, timeout)
    _impatient_until = 0.0
    return result


def _write_by(deadline: float, write: Callable[[], Any]) -> Any:
    while True:
        try:
            return write()
        except OperationalError as error:
            if not _is_busy(error) or monotonic() >= deadline:
                raise


@contextmanager
def _first_in_line(deadline: float | None) -> Iterator[None]:
    """Waits for the head of the line, or until any deadline."""
    folder = os.open(settings.DATA_DIR, os.O_RDONLY)
    try:
        if deadline is None:
            fcntl.flock(folder, fcntl.LOCK_EX)
        else:  # a place in the line cannot be given up, so this takes none
            while not _is_granted(folder) and monotonic() < deadline:
                sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(folder)


def _is_granted(folder: int) -> bool:
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _is_busy(error: OperationalError) -> bool:
    return getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _set_busy_timeout(database: sqlite3.Connection, seconds: float) -> None:
    database.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")
