"""Gathering a request from its bytes."""

import tracemalloc
from contextlib import closing
from random import Random
from types import SimpleNamespace

import pytest

from config import arrivals
from config.arrivals import STALL_SECONDS, Arrival

HEAD = b"POST /upload/ HTTP/1.1\r\nHost: a\r\n%s\r\n\r\n"
LARGE = 50_000_000


@pytest.fixture
def arrival(monkeypatch):
    monkeypatch.setattr(arrivals, "limit_for", lambda path: LARGE if path == "/upload/" else 10)
    with closing(Arrival()) as each:
        yield each


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("framing", "body"),
    [
        (b"Content-Length: 7", b"a\r\n\r\nbc"),
        (b"Transfer-Encoding: chunked", b"5;x=y\r\na\r\n\r\n\r\n2\r\nbc\r\n0\r\nA: b\r\n\r\n"),
    ],
    ids=["length", "chunks"],
)
def test_a_request_ends_at_its_last_byte_however_it_is_split(arrival, framing, body, seed):
    random, left = Random(seed), HEAD % framing + body
    while len(left) > (size := random.randint(1, 9)):
        arrival.take(left[:size])
        left = left[size:]
        assert not arrival.has_ended
    arrival.take(left + b"GET /")
    arrival.body.seek(0)
    assert (arrival.is_whole, arrival.head, arrival.surplus) == (True, HEAD % framing, b"GET /")
    assert (arrival.body.read(), arrival.length) == (b"a\r\n\r\nbc", 7)


def test_the_limit_goes_by_the_path(arrival):
    arrival.take(HEAD.replace(b"/upload/", b"/games/?/upload/") % b"Content-Length: 11")
    assert (arrival.has_ended, arrival.is_whole, arrival.length) == (True, False, 11)


def test_a_large_body_is_not_held_in_memory(arrival):
    arrival.take(HEAD % b"Content-Length: %d" % LARGE)
    tracemalloc.start()
    for _ in range(1000):
        arrival.take(bytes(LARGE // 1000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (arrival.is_whole, arrival.body.tell()) == (True, LARGE)
    assert peak < LARGE / 20


def test_a_body_that_keeps_coming_earns_time_but_cannot_save_it_up(arrival, monkeypatch):
    now = 0
    monkeypatch.setattr(arrivals, "time", SimpleNamespace(monotonic=lambda: now))
    arrival.take(HEAD % b"Content-Length: %d" % LARGE)
    for now in range(3 * STALL_SECONDS):
        arrival.take(bytes(20_000))
        assert arrival.deadline == now + STALL_SECONDS
