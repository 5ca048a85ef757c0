"""gunicorn, as this site runs it."""

import logging
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from http import HTTPStatus
from selectors import EVENT_READ, EVENT_WRITE
from threading import Thread
from types import SimpleNamespace
from typing import Any

import h11
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from gunicorn.app.base import BaseApplication
from gunicorn.http import RequestParser
from gunicorn.workers.gthread import TConn, ThreadWorker

from config.arrivals import IDLE_SECONDS, STALL_SECONDS, Arrival
from config.bodies import CROWDED_OUT
from config.lanes import THREADS_BY_LANE, Lane, Lanes

THREADS = THREADS_BY_LANE[Lane.MOVES]
# A move gives up the GIL at each query and each write. Beside a page that is computing, it waits
# this long to get it back, where Python's own 5 ms would add up to a quarter of a second.
_SWITCH_SECONDS = 0.0005
_READ_BYTES = 16_384  # from one client, before the others have their turn
_UNSENT_BYTES = 262_144  # of a reply, before its thread waits for the client
_FRAMING = ("CONTENT-LENGTH", "TRANSFER-ENCODING")


class Outbox:
    """A client's socket, which keeps what the client is not yet ready to take."""

    def __init__(self, client: socket.socket) -> None:
        self._client = client
        self.unsent = bytearray()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._client, name)

    def sendall(self, data: bytes) -> None:
        """Waits only if much is unsent, as in a download. Raises TimeoutError if that stalls."""
        self.unsent += data
        self.send_some()
        if len(self.unsent) > _UNSENT_BYTES:
            backlog, self.unsent = self.unsent, bytearray()
            self._client.settimeout(STALL_SECONDS)
            self._client.sendall(backlog)
            self._client.setblocking(False)

    def send_some(self) -> None:
        if self.unsent:
            with suppress(BlockingIOError):
                del self.unsent[: self._client.send(self.unsent)]


class PatientWorker(ThreadWorker):
    """A threaded worker that waits for clients in its poller, and only until a deadline.

    A thread is given a request that has arrived, and leaves behind a reply that is slow to go.
    With the stock worker, a few slow or silent clients take every thread.
    """

    def init_process(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._deadlines: dict[TConn, float] = {}  # of the connections that `_watch` was given
        super().init_process()

    def get_thread_pool(self) -> Lanes:
        return Lanes()

    def enqueue_req(self, conn: TConn) -> None:
        """Begins to gather a request, on a new connection or one that has spoken again."""
        conn.arrival = Arrival()
        self._read(conn)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        """Answers a request with the body that was gathered, and drops a client that stalls.

        A stalled download would otherwise keep its thread and its slot for ever.
        """
        arrival: Arrival = conn.arrival
        if any(name in _FRAMING for name, _ in req.headers):
            req.headers = [header for header in req.headers if header[0] not in _FRAMING]
            req.headers.append(("CONTENT-LENGTH", str(arrival.length)))
        req.body = arrival.body
        req.body.seek(0)
        if not arrival.is_whole:
            req.force_close()  # the rest of it would pass for the next request
            if arrival.is_crowded_out:
                req.headers.append((CROWDED_OUT, "1"))
        conn.sock.setblocking(False)
        buffered = SimpleNamespace(sock=conn.outbox, client=conn.client, server=conn.server)
        try:
            return bool(super().handle_request(req, buffered))
        except TimeoutError:
            return False

    def finish_request(self, conn: TConn, fs: Future[object]) -> None:
        """Sends the rest of a reply, then goes on to the connection's next request or hangs up."""
        conn.arrival.close()
        deadline = time.monotonic() + STALL_SECONDS

        def send_the_rest(conn: TConn) -> None:
            try:
                conn.outbox.send_some()
            except OSError:
                self._close(conn)
                return
            if conn.outbox.unsent:
                self._watch(conn, EVENT_WRITE, send_the_rest, deadline)
            else:
                self._go_on(conn, fs)

        send_the_rest(conn)

    def murder_pending(self) -> None:
        """Ends each wait that is overdue. With no room for a new client, ends the nearest too."""
        now = time.monotonic()
        if self._deadlines and self.nr_conns >= self.worker_connections:
            self._deadlines[min(self._deadlines, key=self._deadlines.__getitem__)] = now
        for conn in [conn for conn, deadline in self._deadlines.items() if deadline <= now]:
            self._unwatch(conn)
            self._close(conn)

    def _read(self, conn: TConn) -> None:
        data = _received(conn)
        if data is None:
            self._watch(conn, EVENT_READ, self._read, conn.arrival.deadline)
        elif data:
            self._gather(conn, data)
        elif conn.arrival.method:  # cut short, by a client that may still be listening
            self._queue(conn)
        else:
            self._close(conn)

    def _gather(self, conn: TConn, data: bytes) -> None:
        try:
            _send(conn, conn.arrival.take(data))
        except h11.RemoteProtocolError as error:
            _send(conn, _refusal(HTTPStatus(error.error_status_hint)))
            self._hang_up(conn)
            return
        if conn.arrival.has_ended:
            self._queue(conn)
        else:
            self._watch(conn, EVENT_READ, self._read, conn.arrival.deadline)

    def _queue(self, conn: TConn) -> None:
        conn.parser = RequestParser(self.cfg, [conn.arrival.head], conn.client)
        conn.outbox = Outbox(conn.sock)
        conn.data_ready = True
        super().enqueue_req(conn)

    def _go_on(self, conn: TConn, fs: Future[object]) -> None:
        if fs.cancelled() or fs.exception() or not fs.result():
            self._hang_up(conn)
        elif surplus := conn.arrival.surplus:
            conn.arrival = Arrival()
            self._gather(conn, surplus)
        else:
            super().finish_request(conn, fs)

    def _hang_up(self, conn: TConn) -> None:
        """Lets the client close first, since closing with its data unread could lose it the reply.

        The stock worker waits too, but blocks its event loop for up to two seconds for each client.
        """
        deadline = time.monotonic() + IDLE_SECONDS

        def discard_input(conn: TConn) -> None:
            if _received(conn) == b"":
                self._close(conn)
            else:
                self._watch(conn, EVENT_READ, discard_input, deadline)

        try:
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self._close(conn)
        else:
            conn.sock.setblocking(False)
            self._watch(conn, EVENT_READ, discard_input, deadline)

    def _watch(
        self, conn: TConn, event: int, then: Callable[[TConn], None], deadline: float
    ) -> None:
        """Calls `then` once the socket is ready, or closes it if the deadline comes first."""

        def on_ready(_: socket.socket) -> None:
            self._unwatch(conn)
            then(conn)

        self._deadlines[conn] = deadline
        self.poller.register(conn.sock, event, on_ready)

    def _unwatch(self, conn: TConn) -> None:
        del self._deadlines[conn]
        self.poller.unregister(conn.sock)

    def _close(self, conn: TConn) -> None:
        self.nr_conns -= 1
        conn.arrival.close()
        conn.close()


def _received(conn: TConn) -> bytes | None:
    """What the client has sent: None if nothing yet, and empty if it will send no more."""
    try:
        return bytes(conn.sock.recv(_READ_BYTES))
    except BlockingIOError:
        return None
    except OSError:
        return b""


def _send(conn: TConn, data: bytes) -> None:
    """Sends a few bytes, unless the client has gone or is not reading."""
    if data:
        with suppress(OSError):
            conn.sock.send(data)


def _refusal(status: HTTPStatus) -> bytes:
    sentence = "That request's headers are too long, or are not valid HTTP.\n"
    return (
        f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
        f"Content-Type: text/plain\r\nContent-Length: {len(sentence)}\r\n\r\n{sentence}"
    ).encode()


class Server(BaseApplication):
    def __init__(
        self,
        application: WSGIHandler,
        bind: str,
        when_ready: Callable[[], None],
        in_background: Callable[[], None] | None = None,
    ) -> None:
        """Sets up gunicorn. `when_ready` is called once, as the first worker starts.

        `in_background` gets a thread in each worker, and ends with it.
        """

        def begin(worker: PatientWorker) -> None:
            # Its own errors name a request's address, so they too go through the site's formatter.
            logging.getLogger("gunicorn.error").handlers = logging.root.handlers
            if worker.age == 1:
                when_ready()
            Thread(target=in_background, daemon=True).start()

        self.application = application
        self.options: dict[str, Any] = {
            "bind": bind,
            # A socket for each worker. On a shared one, the same worker wins nearly every
            # connection and then keeps it, which leaves the other cores idle. Only Linux spreads
            # connections over such sockets: macOS would give them all to one.
            "reuse_port": sys.platform == "linux",
            "workers": settings.WORKERS,
            "worker_class": f"{__name__}.{PatientWorker.__name__}",
            "threads": THREADS,
            "keepalive": IDLE_SECONDS,
            "sendfile": False,  # it would bypass the Outbox
            "loglevel": "warning",
            "control_socket_disable": True,  # two instances would fight over it
            # Only YACHT_PROXIES makes forwarded headers count. gunicorn would let any client on
            # loopback set the scheme, SCRIPT_NAME and PATH_INFO.
            "forwarded_allow_ips": "",
            "raw_env": ["SCRIPT_NAME="],  # it would cut an inherited one off every path
            "post_worker_init": begin,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        return self.application
