"""Sends each bad value in each field of inputs.py, always to the same untouched site."""

from copy import deepcopy
from itertools import product
from urllib.parse import quote

import pytest
from django.db import transaction
from django.test import Client

from games.coach.queries import puzzle_for
from games.models import DailyBoard, Mistake
from tests.clubs.helpers import club_of
from tests.factories import UserFactory, finished, start
from tests.pages import routes_of_a_game, url
from tests.web.inputs import BAD, PATHS, ROUTES, Route

pytestmark = pytest.mark.slow


@pytest.fixture
def places(clock, ann, reviewer, settings):
    """Ann is an admin with a finished Daily, and two open games that are at step 1.

    The reviewer brings a group, without which the admin ignores its filter by group.
    """
    settings.CAN_SEND_EMAIL = True
    ann.is_staff = ann.is_superuser = True
    ann.save()
    UserFactory(username="Kin", is_staff=True, is_superuser=True)  # so that Ann may leave
    done = finished(ann, "daily")
    mistake = Mistake.objects.first()
    return {
        "user": ann.pk,
        "club": club_of(ann, reviewer).get_absolute_url(),
        "game": url(start(ann, roll=True)),
        "rush": url(start(ann, "rush", roll=True)),
        "done": done.pk,
        "finished": url(done),
        "day": done.date,
        "board": DailyBoard.objects.get().pk,
        "puzzle": f"/practice/{mistake.pk}/",
        "puzzle_step": puzzle_for(mistake).state.step,
    }


@pytest.fixture
def send(places, as_ann):
    """Gives a request's status and then undoes it, so that the next meets the same step."""
    clients = {True: as_ann, False: Client()}

    def status_of(route, spoiled):
        client = clients[route.signed_in]
        cookies = deepcopy(client.cookies)
        good = {
            name: value.format(**places) if isinstance(value, str) else value
            for name, value in route.good.items()
        }
        request = client.get if route.method == "GET" else client.post
        with transaction.atomic():
            response = request(route.path.format(**places), good | spoiled)
            transaction.set_rollback(True)
        client.cookies = cookies
        return response.status_code

    return status_of


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method} {route.path}")
def test_each_bad_value_in_each_field_gets_its_exact_status(send, route):
    wrong = [
        f"{field}={name} gave {status}, not {due}"
        for field, statuses in route.fields.items()
        for name, due in statuses.items()
        if (status := send(route, {field: BAD[name]})) != due
    ]
    assert wrong == []
    assert send(route, {}) == route.status  # sent last, to show that the step is still fresh


@pytest.mark.parametrize("path", PATHS)
def test_each_bad_value_in_an_address_gets_its_exact_status(places, as_ann, path):
    statuses = {name: as_ann.get(path.format(quote(BAD[name]))).status_code for name in BAD}
    assert statuses == PATHS[path] | {"nul": 400, "inner_nul": 400}


@pytest.mark.parametrize("name", BAD)
def test_fields_meant_for_other_pages_never_give_a_500(send, settings, name):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10**6  # they are sent all at once
    pages = {(route.path, route.signed_in) for route in ROUTES}
    pages |= {(f"{{game}}{each}", True) for each in routes_of_a_game()}
    every_field = {field for route in ROUTES for field in route.fields} - {"token"}
    for (path, signed_in), method in product(sorted(pages), ("GET", "POST")):
        rows = [route for route in ROUTES if (route.method, route.path) == (method, path)]
        route = rows[0] if rows else Route(method, path, None, {}, {}, signed_in)
        others = every_field.difference(*(row.fields for row in rows))
        assert send(route, dict.fromkeys(sorted(others), BAD[name])) < 500, (method, path)
