import re
from collections import defaultdict

import pytest
from django.urls import resolve

from tests.benchmarks.routes import LEFT_OUT, Unfilled, subjects, url_table, visits

UUID = "00000000-0000-4000-8000-000000000000"
UUIDS = dict.fromkeys(("party", "shared", "solo", "set", "club", "challenge", "entry"), UUID)
SUBJECTS = subjects(defaultdict(lambda: 1, UUIDS, answer=""))


def test_the_benchmarks_have_an_address_for_every_route():
    found = list(visits(url_table(), SUBJECTS))
    names = {resolve(each.path.partition("?")[0]).view_name for each in found}
    assert {"home", "retry", "club", "account_login", "admin:games_game_change"} <= names


def test_a_new_route_is_measured_without_being_listed():
    found = visits(["news/", "clubs/<uuid:uuid>/news/"], SUBJECTS)
    assert [each.path for each in found] == ["/news/", f"/clubs/{UUID}/news/?member=1"]


@pytest.mark.parametrize("route", ["leagues/<uuid:uuid>/", "clubs/<uuid:uuid>/<int:year>/"])
def test_a_route_whose_arguments_are_unknown_stops_the_benchmark(route):
    with pytest.raises(Unfilled):
        list(visits([route], SUBJECTS))


@pytest.mark.parametrize("pattern", LEFT_OUT)
def test_each_reason_for_leaving_routes_out_still_applies_to_one(pattern):
    assert any(re.fullmatch(pattern, route) for route in url_table())
