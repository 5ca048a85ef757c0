"""Which threads a request waits for."""

import socket
from importlib import import_module
from threading import Event
from types import SimpleNamespace
from uuid import uuid4

import pytest

from config.lanes import THREADS_BY_LANE, Lane, Lanes, lane_for

GAME = f"/games/{uuid4()}/"
OPENINGS = {
    f"POST {GAME}roll/?token=x HTTP/1.1": Lane.MOVES,
    f"POST {GAME}score/ HTTP/1.1": Lane.MOVES,
    f"POST {GAME}pause/ HTTP/1.1": Lane.MOVES,
    "POST /games/ HTTP/1.1": Lane.MOVES,
    "HEAD /healthz HTTP/1.1": Lane.HEALTH,
    f"POST {GAME}share/ HTTP/1.1": Lane.FORMS,
    "POST /accounts/login/ HTTP/1.1": Lane.FORMS,
    "POST /a/route/added/later/ HTTP/1.1": Lane.FORMS,
    f"GET {GAME}roll/ HTTP/1.1": Lane.PAGES,
    "GET /stats/?next=/healthz HTTP/1.1": Lane.PAGES,
    "GET /accounts/oidc/sso/login/callback/?code=1 HTTP/1.1": Lane.PROVIDER,
    "\xff\0": Lane.PAGES,
    "": Lane.PAGES,
}


@pytest.fixture(autouse=True)
def with_a_provider(settings):
    import_module(settings.ROOT_URLCONF)  # first, since the provider's routes need its apps
    settings.SINGLE_SIGN_ON = "Family"


@pytest.mark.parametrize("root", ["", "/yacht"])
def test_only_moves_get_the_lane_of_moves(settings, root):
    settings.FORCE_SCRIPT_NAME = root or None
    found = {each: lane_for(each.replace(" /", f" {root}/").encode("latin-1")) for each in OPENINGS}
    assert found == OPENINGS
    assert lane_for(b"GET /healthz HTTP/1.1") is Lane.HEALTH


@pytest.mark.parametrize("stuck", Lane)
def test_a_full_lane_holds_up_no_other_and_refuses_nobody(stuck):
    lanes, released = Lanes(), Event()
    opening_of = {lane: opening.encode() for opening, lane in OPENINGS.items() if "HTTP" in opening}

    def submit(lane):
        def handle(connection):
            if lane is stuck:
                released.wait(30)
            with ours, theirs:
                return connection.sock.recv(1024)

        ours, theirs = socket.socketpair()
        theirs.sendall(opening_of[lane])
        return lanes.submit(handle, SimpleNamespace(sock=ours))

    waiting = [submit(stuck) for _ in range(3 * THREADS_BY_LANE[stuck])]
    for lane in set(Lane) - {stuck}:
        assert submit(lane).result(10) == opening_of[lane]
    assert not any(each.done() for each in waiting)
    released.set()
    assert {each.result(10) for each in waiting} == {opening_of[stuck]}
    lanes.shutdown()
