"""Clients that are slow, stop early, send odd encodings or never close, against the real server."""

import re
import socket
import sys
import time
from contextlib import ExitStack, suppress
from http.client import HTTPResponse
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from gunicorn.workers.gthread import ThreadWorker

from config import server
from config.arrivals import STALL_SECONDS
from config.bodies import CUT_SHORT, NOT_UTF8
from config.lanes import THREADS_BY_LANE, Lane
from tests.site import FROM_CHECKOUT, Site
from tests.visitor import Reply

FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data; boundary=cut"
HOLD_TWO = b"step=1&hold=0&hold=1"


def connect(site):
    return socket.create_connection(("127.0.0.1", site.port), timeout=30)


def reply_on(connection):
    response = HTTPResponse(connection)
    response.begin()
    return Reply(response.status, response.headers, response.read().decode())


def parts(*fields, header=b"", end=b"--cut--\r\n"):
    each = b'--cut\r\nContent-Disposition: form-data; name="%s"\r\n%s\r\n%s\r\n'
    return b"".join(each % (name, header, value) for name, value in fields) + end


def chunks(*pieces):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


@pytest.fixture
def player(site):
    """A guest who has rolled once. `post` sends exactly the bytes given, and hangs up."""
    visitor = site.visitor()
    game = visitor.start()
    visitor.move(game, "roll/", {"step": 0})

    def post(path, body, kind=FORM, missing=0, chunked=False):
        headers = visitor.headers(Host="127.0.0.1", HX_Request="true", Content_Type=kind)
        headers["X-CSRFToken"] = visitor.cookies["csrftoken"]
        length = {"Content-Length": len(body) + missing}
        headers |= {"Transfer-Encoding": "chunked"} if chunked else length
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        with connect(site) as connection:
            connection.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n".encode() + body)
            connection.shutdown(socket.SHUT_WR)
            return reply_on(connection)

    return SimpleNamespace(
        post=post, roll=f"{game}roll/", get=visitor.get, record=lambda: visitor.record(game)
    )


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (b"step=1&hold=0", {"missing": 14}),
        (b"", {"missing": 27}),
        (chunks(b"step=1&hold=0"), {"chunked": True}),
        (chunks(HOLD_TWO)[:-9], {"chunked": True}),
        (chunks(HOLD_TWO) + b"0\r\n", {"chunked": True}),
        (parts((b"step", b"1"), (b"hold", b"0"), end=b""), {"kind": MULTIPART, "missing": 60}),
        (parts((b"step", b"1"), (b"hold", b"0"), end=b""), {"kind": MULTIPART}),
        (parts((b"step", b"1"), (b"hold", b"0"), end=b"--cut\r\n"), {"kind": MULTIPART}),
    ],
    ids=range(8),
)
def test_a_body_cut_short_writes_nothing(player, body, options):
    before = player.record()
    reply = player.post(player.roll, body, **options)
    assert (reply.status, reply.text) == (400, CUT_SHORT)
    assert player.record() == before


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (HOLD_TWO, {"kind": f"{FORM}; charset=UTF-8"}),
        (chunks(HOLD_TWO[:13], HOLD_TWO[13:], b""), {"chunked": True}),
        (parts((b"step", b"1"), (b"hold", b"0"), (b"hold", b"1")), {"kind": MULTIPART}),
    ],
    ids=["plain", "chunked", "multipart"],
)
def test_a_whole_body_is_played(player, body, options):
    assert player.post(player.roll, body, **options).status == 200
    assert player.record()["turns"][0]["rolls"][1]["held"] == [0, 1]


def test_a_chunked_body_has_the_same_size_limit(player):
    assert player.post(player.roll, chunks(b"x" * 70_000, b""), chunked=True).status == 413


def named(name, **options):
    return parts((b"mode", b"two_player"), (b"name", name), **options)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (named(b"a+2AA-"), f"{MULTIPART}; charset=utf-7"),
        (named(b"a+2AA-"), f"{MULTIPART}; CHARSET*=utf-8''utf-7"),
        (named(b"a+2AA-", header=b"Content-Type: text/plain; charset=utf-7\r\n"), MULTIPART),
        (named(b"a", header=b"Content-Type: text/plain; a*=b; a*0=c\r\n"), MULTIPART),
        (named(b"Zo\xeb"), MULTIPART),
        (named(b"a"), f"{MULTIPART}; charset=hex"),
        (b"mode=two_player&name=Zo%EB", FORM),
        (b"mode=two_player&name=a%ED%A0%80", FORM),
        *(
            (b"mode=two_player", f"{FORM}; {parameter}")
            for parameter in ("charset=hex", "charset=utf-16", "charset=nil", "a*=nil''b")
        ),
    ],
    ids=range(12),
)
def test_only_utf8_is_taken(player, body, kind):
    reply = player.post("/games/?a=b", body, kind)
    assert (reply.status, reply.text) == (400, NOT_UTF8)
    assert "two_player" not in player.get("/history/export.csv").text


def test_a_name_in_utf8_is_taken_as_multipart(player):
    body = named("Zoë 😀".encode(), header=b"Content-Type: text/plain; charset=UTF-8\r\n")
    assert "Zoë 😀" in player.post("/games/", body, f"{MULTIPART}; charset=utf-8").text


def test_clients_that_never_close_hold_up_nobody(site):
    lingering = [connect(site) for _ in range(6)]
    for connection in lingering:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n")
        assert reply_on(connection).status == 200
        assert connection.recv(1) == b""
    assert site.visitor().get("/healthz").status == 200
    # A server that waited for each in turn has closed the first by now, and resets it.
    for connection in lingering * 2:
        connection.sendall(b"still here")
    for connection in lingering:
        connection.close()


HEALTH = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"
POST = b"POST /games/ HTTP/1.1\r\nHost: localhost\r\n"
UNFINISHED = {
    "line": b"GET /rul",
    "headers": b"GET /rules/ HTTP/1.1\r\nHost: local",
    "body": POST + b"Content-Length: 9\r\n\r\nmode",
    "unread body": b"GET /robots.txt HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n",
    "chunks": POST + b"Transfer-Encoding: chunked\r\n\r\n" + chunks(b"mode"),
    "expectation": POST + b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n",
}


def until_closed(connection):
    received = bytearray()
    with suppress(ConnectionResetError):
        while more := connection.recv(65_536):
            received += more
    return received


def drip(connection):
    for _ in range(400):
        connection.sendall(b"a")
        time.sleep(0.05)


def statuses_in(received):
    return [int(each) for each in re.findall(rb"HTTP/1.1 (\d+)", received)]


@pytest.mark.parametrize("after", ["nothing", "a reply", "a request in the same packet"])
@pytest.mark.parametrize("opening", UNFINISHED)
def test_a_request_that_has_not_arrived_takes_no_thread(site, opening, after):
    with ExitStack() as stack:
        for _ in range(30):
            slow = stack.enter_context(connect(site))
            if after == "a reply":
                slow.sendall(HEALTH)
                assert reply_on(slow).status == 200
            slow.sendall(HEALTH * after.endswith("packet") + UNFINISHED[opening])
        visitor = site.visitor()
        visitor.connection.timeout = STALL_SECONDS / 2
        assert visitor.move(visitor.start(), "roll/", {"step": 0}).status == 200


def test_requests_sent_together_are_answered_in_order(site):
    form = POST + b"Transfer-Encoding: chunked\r\n\r\n" + chunks(b"mode=classic", b"")
    last = b"GET /nowhere/ HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    with connect(site) as connection:
        connection.sendall((HEALTH + form + b"\r\n") * 200 + last)
        assert statuses_in(until_closed(connection)) == [200, 403] * 200 + [404]


def test_a_client_that_asks_before_sending_its_body_is_told_once(site):
    with connect(site) as connection:
        connection.sendall(UNFINISHED["expectation"])
        assert connection.recv(1024) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b"mode=rush")
        connection.shutdown(socket.SHUT_WR)
        assert statuses_in(until_closed(connection)) == [403]


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (POST + b"Content-Length: 70000\r\nExpect: 100-continue\r\n\r\n", 413),
        (POST + b"Content-Length: 70000\r\n\r\n", 413),
        (POST + b"Transfer-Encoding: chunked\r\n\r\nnot a size\r\n", 400),
        (POST + b"Transfer-Encoding: chunked\r\nContent-Length: 5\r\n\r\n0\r\n\r\n", 400),
        (POST + b"Content-Length: many\r\n\r\n", 400),
        (POST + b"Cookie: " + b"x" * 100_000, 431),
        (b"GET /healthz HTTP/1.1\nHost: a\n\n", 400),
        (b"\x16\x03\x01", 400),
    ],
    ids=range(8),
)
def test_a_request_that_cannot_be_taken_is_refused_at_once_and_ends_its_connection(
    site, sent, status
):
    with connect(site) as connection:
        connection.sendall(sent + HEALTH)
        assert statuses_in(until_closed(connection)) == [status]


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    """One worker, which waits for a second and has room for 20 connections."""
    program = (
        "import django; django.setup();"
        "from config import arrivals; arrivals.IDLE_SECONDS = arrivals.STALL_SECONDS = 1;"
        "from gunicorn.config import WorkerConnections; WorkerConnections.default = 20;"
        f"import runpy; runpy.run_path({FROM_CHECKOUT[1]!r}, run_name='__main__')"
    )
    folder = tmp_path_factory.mktemp("hasty")
    site = Site(
        folder,
        [sys.executable, "-c", program],
        YACHT_WORKERS="1",
        DJANGO_SETTINGS_MODULE="config.settings",
    )
    site.prepare()
    with site:
        yield site


def test_every_wait_for_a_request_ends(hasty):
    with ExitStack() as stack:
        silent = [stack.enter_context(connect(hasty)) for _ in range(len(UNFINISHED) + 2)]
        for connection, sent in zip(silent, [*UNFINISHED.values(), HEALTH, b""], strict=True):
            connection.sendall(sent)
        answers = [statuses_in(until_closed(connection)) for connection in silent]
    assert answers == [[], [], [], [], [], [100], [200], []]


@pytest.mark.parametrize("sent", [b"GET /", POST + b"Content-Length: 60000\r\n\r\n"], ids=range(2))
def test_a_client_cannot_stay_by_sending_a_byte_now_and_then(hasty, sent):
    with connect(hasty) as connection:
        connection.sendall(sent)
        with pytest.raises(ConnectionError):
            drip(connection)


def ask_for_more_than_fits(site, connection):
    """Asks for one file 1,000 times, and reads nothing. Returns the file's text."""
    visitor = site.visitor()
    files = {path: visitor.get(path).text for path in visitor.static_files("/")}
    path = max(files, key=lambda path: len(files[path]))
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 1000)
    return files[path]


def test_clients_that_are_slow_to_read_take_no_thread_and_miss_nothing(tmp_path):
    with Site(tmp_path, YACHT_WORKERS="1") as site, ExitStack() as stack:
        for _ in range(THREADS_BY_LANE[Lane.PAGES]):
            slow = stack.enter_context(connect(site))
            text = ask_for_more_than_fits(site, slow)
        visitor = site.visitor()
        visitor.connection.timeout = STALL_SECONDS / 2
        assert {visitor.get("/robots.txt").status for _ in range(300)} == {200}
        slow.shutdown(socket.SHUT_WR)
        assert until_closed(slow).count(text.encode()) == 1000


def test_a_client_that_never_reads_is_dropped(hasty):
    with connect(hasty) as connection:
        ask_for_more_than_fits(hasty, connection)
        with pytest.raises(ConnectionError):
            drip(connection)


def test_silent_clients_make_room_for_one_that_speaks(hasty):
    with ExitStack() as stack:
        silent = [stack.enter_context(connect(hasty)) for _ in range(600)]
        visitor = hasty.visitor()
        visitor.connection.timeout = 15  # waiting out each 20 in turn would take twice that
        assert visitor.get("/healthz").status == 200
        assert silent[0].recv(1) == b""


def test_a_client_that_stops_reading_a_download_is_dropped(monkeypatch):
    def send_too_much(worker, request, conn):
        conn.sock.sendall(bytes(20_000_000))
        return True

    monkeypatch.setattr(server, "STALL_SECONDS", 0.05)
    monkeypatch.setattr(ThreadWorker, "handle_request", send_too_much)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        worker, conn = (
            object.__new__(server.PatientWorker),
            MagicMock(outbox=server.Outbox(ours), sock=ours),
        )
        assert worker.handle_request(MagicMock(), conn) is False
