"""The network between browser and site, to spoil or to count. It outlives a page."""

import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import urlsplit

FATES = ["on time", "slow request", "slow reply", "lost request", "lost reply", "late", "twice"]


class Carried(NamedTuple):
    path: str
    size: int  # of the reply, with its headers


class Network(ThreadingHTTPServer):
    """Asks `fate` what becomes of each request from a script. Pages and files always arrive."""

    request_queue_size = 64

    def __init__(self, site_url, *, keep_alive=False):
        super().__init__(("127.0.0.1", 0), LastingRelay if keep_alive else Relay)
        self.cut = Event()  # closes the connections that have stalled
        self.site, self.url = urlsplit(site_url).netloc, f"http://localhost:{self.server_port}"
        self.carrying, self.carried = set(), []
        self.mend()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *error):
        self.cut.set()
        self.shutdown()
        while self.carrying:
            time.sleep(0.02)
        self.server_close()

    def mend(self):
        self.fate = lambda method: ("on time", 0)

    def spoil(self, random):
        self.fate = lambda method: (random.choice(FATES), random.uniform(0.05, 0.7))

    def spoil_once(self, fate):
        """The next post meets this fate, and all else arrives."""
        fates = iter([fate])
        self.fate = lambda method: (next(fates, "on time") if method == "POST" else "on time", 0.7)


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        self.server.carrying.add(self)
        try:
            is_script = "HX-Request" in self.headers
            with suppress(ConnectionError):  # the browser has stopped waiting
                self.carry(*self.server.fate(self.command) if is_script else ("on time", 0))
        finally:
            self.server.carrying.remove(self)

    do_GET = do_POST = relay  # noqa: N815

    def carry(self, fate, seconds):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if fate == "stalled":
            self.server.cut.wait()
        if fate in ("stalled", "lost request"):
            self.close_connection = True
            return
        if fate == "late":  # the browser is told that it failed, and then it arrives
            self.server.shutdown_request(self.request)
        if fate in ("late", "slow request"):
            time.sleep(seconds)
        reply, content = self.deliver(body)
        if fate == "twice":
            reply, content = self.deliver(body)
        if fate == "slow reply":
            time.sleep(seconds)
        if fate not in ("late", "lost reply"):
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name not in ("Connection", "Transfer-Encoding"):  # each hop has its own
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def deliver(self, body):
        with closing(HTTPConnection(self.server.site)) as site:
            site.request(self.command, self.path, body, dict(self.headers))
            reply = site.getresponse()
            content = reply.read()
        self.server.carried.append(Carried(self.path, len(reply.headers.as_bytes() + content)))
        return reply, content


class LastingRelay(Relay):
    """Keeps its connections open. When a reused one closes, a browser sends its request again."""

    protocol_version = "HTTP/1.1"
