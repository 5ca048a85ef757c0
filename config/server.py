"""gunicorn, as this site runs it."""

import logging
import selectors
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import TConn, ThreadWorker

from config.lanes import THREADS_BY_LANE, Lane, Lanes

THREADS = THREADS_BY_LANE[Lane.MOVES]
# A move gives up the GIL at each query and each write. Beside a page that is computing, it waits
# this long to get it back, where Python's own 5 ms would add up to a quarter of a second.
_SWITCH_SECONDS = 0.0005
STALL_SECONDS = 30  # how long a client may stop sending its body, or taking its reply


class PatientWorker(ThreadWorker):
    """A threaded worker that waits for quiet clients in its poller, and not on a thread."""

    def get_thread_pool(self) -> Lanes:
        sys.setswitchinterval(_SWITCH_SECONDS)
        return Lanes()

    def enqueue_req(self, conn: TConn) -> None:
        """Gives a connection a thread only once it has something to say.

        Browsers open spare connections and leave them silent. The stock worker parks a thread on
        each for five seconds, so a few of them stall everyone.
        """
        if conn.initialized or conn.data_ready:
            conn.sock.setblocking(False)  # so that `Lanes` never waits out a socket's timeout
            super().enqueue_req(conn)
        else:
            self._watch(conn, self.on_pending_socket_readable)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        """Answers a request, and drops the connection if its client stalls.

        A stalled download would otherwise keep its thread and its slot for ever.
        """
        conn.sock.settimeout(STALL_SECONDS)
        try:
            return bool(super().handle_request(req, conn))
        except TimeoutError:
            return False

    def finish_request(self, conn: TConn, fs: Future[object]) -> None:
        """After a connection's last reply, lets the client close first.

        Closing with its data unread could lose it the reply. The stock worker waits too, but
        blocks its event loop for up to two seconds for each client.
        """
        if fs.cancelled() or fs.exception() or fs.result():
            super().finish_request(conn, fs)
            return
        try:
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self._close(conn)
        else:
            conn.sock.setblocking(False)
            self._watch(conn, self._discard_input)

    def _watch(self, conn: TConn, on_data: Callable[[TConn, socket.socket], None]) -> None:
        """Calls `on_data` when the client sends something.

        gunicorn closes the connection if its keep-alive time passes first.
        """
        conn.timeout = time.monotonic() + self.cfg.keepalive
        self.pending_conns.append(conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, partial(on_data, conn))

    def _discard_input(self, conn: TConn, client: socket.socket) -> None:
        with suppress(OSError):
            if client.recv(65_536):
                return
        self.poller.unregister(client)
        self.pending_conns.remove(conn)
        self._close(conn)

    def _close(self, conn: TConn) -> None:
        self.nr_conns -= 1
        conn.close()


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
            "keepalive": 5,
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
