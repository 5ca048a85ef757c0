"""Players' moves, beside clients that are slow to send their requests."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from time import sleep

from tests.benchmarks.beside import AT_MOST, PLAYERS, p99
from tests.benchmarks.measure import load, report

SILENT, LATE, LATE_SECONDS = 8, 20, 3
SECONDS = LATE_SECONDS + 1  # so that the late bodies are played within it


def run(name, site, players):
    players = players[:PLAYERS]
    loads = {f"{SILENT} silent in mid-headers": silent, f"{LATE} with late bodies": late_bodies}
    for label, clients in loads.items():
        idle = load(players, SECONDS / 2)
        with clients(site):
            busy = load(players, SECONDS)
        idle += load(players, SECONDS / 2)
        detail = f"{1000 * p99(busy):.0f} ms against {1000 * p99(idle):.0f} ms; "
        detail += f"slowest {max(busy):.2f} s of {len(busy)} moves"
        ratio = p99(busy) / p99(idle)
        report(f"{name}: p99 / idle, {label}", ratio, at_most=AT_MOST, detail=detail)


@contextmanager
def silent(site):
    """Each begins a request in the lane of moves, and never ends its headers."""
    with ExitStack() as stack:
        for _ in range(SILENT):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            client.sendall(b"POST /games/ HTTP/1.1\r\nHost: local")
        yield


@contextmanager
def late_bodies(site):
    """Each sends a roll's headers at once and its body late, and must have it played."""

    def roll(visitor, game):
        body, headers = visitor.form({"step": 0}, HX_Request="true")
        visitor.connection.close()  # it may have been idle for too long
        headers["Content-Length"] = len(body)
        visitor.connection.request("POST", f"{game}roll/", None, headers)
        sleep(LATE_SECONDS)
        visitor.connection.send(body.encode())
        return visitor.connection.getresponse().status

    visitors = [site.visitor() for _ in range(LATE)]
    games = [visitor.start() for visitor in visitors]
    with ThreadPoolExecutor(LATE) as pool:
        statuses = pool.map(roll, visitors, games)
        yield
    assert set(statuses) == {200}
