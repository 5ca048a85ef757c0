"""SQLite's write lock, held by something that does not queue for it."""

import multiprocessing
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client

from games.clubs import services as clubs
from games.core.transactions import queued_transaction
from games.lib import write_queue
from games.models import Club, Identity, Player, User
from tests.accounts.test_accounts import sign_in
from tests.clubs.helpers import club_of
from tests.factories import UserFactory, finished
from tests.isolation import ON_POSTGRES

pytestmark = pytest.mark.skipif(ON_POSTGRES, reason="runs on SQLite")

TIMEOUT = 1


@pytest.fixture
def outsider(transactional_db, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", TIMEOUT)
    monkeypatch.setattr(write_queue, "_impatient_until", 0.0)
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


def test_threads_and_processes_write_in_the_order_that_they_came(outsider, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 20)
    names, fork = list("abcdefgh"), multiprocessing.get_context("fork")
    turns = {name: fork.Event() for name in names}

    def write_when_told(name):
        turns[name].wait()
        write(name)

    outsider.rollback()
    connection.close()  # a forked process must not share it
    kinds = [fork.Process, threading.Thread] * 4
    writers = [
        kind(target=write_when_told, args=[name]) for kind, name in zip(kinds, names, strict=True)
    ]
    for writer in writers[::2] + writers[1::2]:  # every fork before any thread
        writer.start()
    outsider.execute("BEGIN IMMEDIATE")
    for name in names:
        turns[name].set()
        time.sleep(0.15)
    outsider.rollback()
    for writer in writers:
        writer.join()
    assert list(Player.objects.order_by("pk").values_list("guest_key", flat=True)) == names


def test_a_write_that_may_give_up_does_not_wait_behind_one_that_may_not(outsider, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 20)
    with ThreadPoolExecutor(1) as pool:
        patient = pool.submit(write, "a")
        time.sleep(0.1)
        with write_queue.unless_busy():
            Player.objects.create(guest_key="b")
        outsider.rollback()
        assert patient.result() == "written"
    assert Player.objects.get().guest_key == "a"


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


def joins_a_club():
    clubs.join(Identity(User.objects.get(username="Bob").pk), Club.objects.get().invite)


def signs_in():
    assert sign_in(Client(raise_request_exception=False), "Bob").status_code == 503
    raise OperationalError


@pytest.mark.parametrize("work", [joins_a_club, signs_in])
def test_any_write_shares_that_timeout(outsider, work):
    def refused(_):
        with closing(connection), pytest.raises(OperationalError):
            work()

    outsider.rollback()
    club_of(UserFactory())
    UserFactory(username="Bob")
    outsider.execute("BEGIN IMMEDIATE")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(refused, range(4)))
    assert write_queue._impatient_until  # so the next write does not start a timeout of its own


def test_pages_that_store_something_on_the_side_are_still_shown(outsider, clock, guest, as_guest):
    outsider.rollback()
    user = UserFactory()
    day = finished(user, "daily").date
    finished(guest)
    clock.shift(timedelta(days=2))
    outsider.execute("BEGIN IMMEDIATE")
    for page in ("/improve/", f"/daily/{day}/", "/healthz"):
        assert as_guest.get(page).status_code == 200
    assert not write_queue._impatient_until, "none of them should have waited out the timeout"
    assert Player.objects.get(user=None).last_seen == day
