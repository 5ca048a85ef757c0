"""A release's routes, commands and flags are all still there."""

import json

import pytest

from tests.releases import interface
from tests.releases.record import releases


@pytest.fixture(params=releases(), ids=lambda folder: folder.name)
def released(request):
    return json.loads((request.param / "interface.json").read_text())


def test_every_released_route_exists_under_its_name(released):
    assert set(released["routes"]) - set(interface.routes()) == set()


def test_every_released_command_takes_its_flags(released):
    assert set(released["commands"]) - set(interface.commands()) == set()
