"""gunicorn, as this site runs it."""

import selectors
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from gunicorn.app.base import BaseApplication
from gunicorn.workers.gthread import TConn, ThreadWorker

THREADS = 4  # so that an export or a password hash does not hold up a worker's moves


class PatientWorker(ThreadWorker):
    """Gives a connection a thread only once it has something to say.

    Browsers open spare connections and leave them silent. The stock worker parks a thread on each
    for five seconds, so a few of them stall everyone.
    """

    def enqueue_req(self, conn: TConn) -> None:
        if conn.initialized or conn.data_ready:
            super().enqueue_req(conn)
            return
        conn.timeout = time.monotonic() + self.cfg.keepalive
        self.pending_conns.append(conn)
        on_data = partial(self.on_pending_socket_readable, conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, on_data)


class Server(BaseApplication):
    def __init__(self, application: WSGIHandler, bind: str, when_ready: Callable[[], None]) -> None:
        self.application = application
        self.options: dict[str, Any] = {
            "bind": bind,
            # A socket for each worker. On a shared one, the same worker wins nearly every
            # connection and then keeps it, which leaves the other cores idle.
            "reuse_port": True,
            "workers": settings.WORKERS,
            "worker_class": f"{__name__}.{PatientWorker.__name__}",
            "threads": THREADS,
            "keepalive": 5,
            "loglevel": "warning",
            "control_socket_disable": True,  # two instances would fight over it
            "secure_scheme_headers": {},  # only YACHT_PROXIES makes forwarded headers count
            "post_worker_init": lambda worker: when_ready() if worker.age == 1 else None,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        return self.application
