"""Gathering a request from its bytes."""

import tracemalloc
from contextlib import ExitStack, closing
from random import Random
from types import SimpleNamespace

import pytest
from django.conf import settings

from config import arrivals
from config.arrivals import STALL_SECONDS, Arrival
from games.web.limits import upload_ticket

COOKIE = f"Cookie: {settings.SESSION_COOKIE_NAME}=a\r\n".encode()
HEAD = b"POST /history/import/ HTTP/1.1\r\nHost: a\r\n" + COOKIE + b"%s\r\n\r\n"
LARGE = 50_000_000


@pytest.fixture
def arrival():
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
    arrival.take(HEAD.replace(b"/history/", b"/games/?/history/") % b"Content-Length: 70000")
    assert (arrival.has_ended, arrival.is_whole, arrival.length) == (True, False, 70_000)


def test_a_large_body_needs_a_session_and_each_sender_has_room_for_one():
    def is_gathered(ticket="", cookie=COOKIE):
        head = HEAD.replace(COOKIE, cookie).replace(b"/ HTTP", f"/?{ticket} HTTP".encode())
        arrival = held.enter_context(closing(Arrival()))
        arrival.take(head % b"Content-Length: %d" % LARGE)
        return not arrival.has_ended

    for _ in range(2):  # the room is free again afterwards
        with ExitStack() as held:
            assert not is_gathered(cookie=b"")
            assert [is_gathered(made_up) for made_up in ("", "1:a", "2:b")] == [True, False, False]
            assert [is_gathered(upload_ticket(pk)) for pk in (1, 2, 1)] == [True, True, False]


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
