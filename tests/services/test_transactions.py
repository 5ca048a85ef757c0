"""SQLite's write lock, held by something that does not queue for it."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError, connection

from games.models import Player
from games.services import transactions
from games.services.transactions import queued_transaction
from tests.isolation import ON_POSTGRES

pytestmark = pytest.mark.skipif(ON_POSTGRES, reason="runs on SQLite")

TIMEOUT = 1


@pytest.fixture
def outsider(transactional_db, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", TIMEOUT)
    monkeypatch.setattr(transactions, "_impatient_until", 0.0)
    database = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(database, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other
    connection.close()


def write(name):
    try:
        with queued_transaction():
            Player.objects.create(guest_key=name)
    except OperationalError:
        return "refused"
    finally:
        connection.close()
    return "written"


@pytest.mark.parametrize("writes", [4, 16], ids=["one for each thread", "more than the threads"])
def test_waiting_writes_share_one_timeout(outsider, writes):
    began = time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, map(str, range(writes)))) == {"refused"}
    # One after another, they would take four timeouts or more.
    assert 0.9 * TIMEOUT < time.monotonic() - began < 2 * TIMEOUT


def test_writes_outwait_a_lock_that_is_let_go_in_time(outsider):
    threading.Timer(0.3, outsider.rollback).start()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, "abcd")) == {"written"}
    assert Player.objects.count() == 4


def test_writes_wait_again_once_one_has_gone_through(outsider):
    assert write("a") == "refused"
    outsider.rollback()
    assert write("b") == "written"
    outsider.execute("BEGIN IMMEDIATE")
    threading.Timer(0.2, outsider.rollback).start()
    assert write("c") == "written"


def test_other_writes_on_the_connection_keep_the_whole_timeout(outsider):
    outsider.rollback()
    for _ in range(2):
        with queued_transaction():
            pass
        with connection.cursor() as cursor:
            assert cursor.execute("PRAGMA busy_timeout").fetchone() == (1000 * TIMEOUT,)
