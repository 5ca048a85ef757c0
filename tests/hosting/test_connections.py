"""Clients that stop early, send odd encodings or never close, against the real server."""

import socket
from http.client import HTTPResponse
from types import SimpleNamespace

import pytest
from gunicorn.workers.gthread import ThreadWorker

from config import server
from config.bodies import CUT_SHORT, NOT_UTF8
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


def test_a_client_that_stops_reading_is_dropped(monkeypatch):
    def send_too_much(worker, request, conn):
        conn.sock.sendall(bytes(20_000_000))
        return True

    monkeypatch.setattr(server, "STALL_SECONDS", 0.05)
    monkeypatch.setattr(ThreadWorker, "handle_request", send_too_much)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        worker = object.__new__(server.PatientWorker)
        assert worker.handle_request(None, SimpleNamespace(sock=ours)) is False
