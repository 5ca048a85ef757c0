"""A small run of the simulation that `make bench ARGS=evidence` reports."""

import pytest

from tests.simulation import HONEST, looking_ahead, simulate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("level", HONEST)
def test_honest_players_are_flagged_at_most_one_time_in_a_hundred(level):
    rates = simulate(HONEST[level], players=10, days=10)
    assert rates.games <= 0.01
    assert rates.players <= 0.01


def test_those_who_look_ahead_are_flagged():
    rates = simulate(looking_ahead(13), players=4, days=5)
    assert rates.games >= 0.6
    assert rates.players == 1
