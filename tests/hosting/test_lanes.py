"""Which threads a request waits for."""

from importlib import import_module
from threading import Event
from types import SimpleNamespace
from uuid import uuid4

import pytest

from config.arrivals import Arrival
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
    "POST /%67ames/ HTTP/1.1": Lane.MOVES,
    "POST /%ff%00 HTTP/1.1": Lane.FORMS,
    "OPTIONS * HTTP/1.1": Lane.PAGES,
}


@pytest.fixture(autouse=True)
def with_a_provider(settings):
    import_module(settings.ROOT_URLCONF)  # first, since the provider's routes need its apps
    settings.SINGLE_SIGN_ON = "Family"


def arrived(opening):
    arrival = Arrival()
    arrival.take(f"{opening}\r\nHost: a\r\n\r\n".encode())
    arrival.close()
    return arrival


def lane_of(opening):
    arrival = arrived(opening)
    return lane_for(arrival.method, arrival.path)


@pytest.mark.parametrize("root", ["", "/yacht", "/health"])
def test_only_moves_get_the_lane_of_moves(settings, root):
    settings.FORCE_SCRIPT_NAME = root or None
    found = {each: lane_of(each.replace(" /", f" {root}/")) for each in OPENINGS}
    assert found == OPENINGS
    assert lane_of("GET /healthz HTTP/1.1") is Lane.HEALTH


@pytest.mark.parametrize("stuck", Lane)
def test_a_full_lane_holds_up_no_other_and_refuses_nobody(stuck):
    lanes, released = Lanes(), Event()
    opening_of = {lane: opening for opening, lane in OPENINGS.items()}

    def submit(lane):
        def handle(connection):
            if lane is stuck:
                released.wait(30)
            return lane

        return lanes.submit(handle, SimpleNamespace(arrival=arrived(opening_of[lane])))

    waiting = [submit(stuck) for _ in range(3 * THREADS_BY_LANE[stuck])]
    for lane in set(Lane) - {stuck}:
        assert submit(lane).result(10) is lane
    assert not any(each.done() for each in waiting)
    released.set()
    assert {each.result(10) for each in waiting} == {stuck}
    lanes.shutdown()
