from datetime import date
from random import Random

import pytest

from games.solver.par import day_targets
from games.solver.review import review_seat
from tests.reference import REFERENCE
from tests.strategies import at_random, best, whole_game

MODES = ["traditional", "two_player", "classic"]


@pytest.mark.parametrize("mode", MODES)
def test_score_is_optimal_average_plus_luck_less_cost(mode):
    for seed in range(25):
        state = whole_game(mode, str(seed), at_random(Random(seed)))
        for seat, total in enumerate(state.totals):
            review = review_seat(state, seat)
            assert review.expected + review.luck - review.cost == pytest.approx(total, abs=1e-6)
            assert review.cost > 0
            assert len(review.decisions) == sum(len(turn.rolls) for turn in state.turns_of(seat))


@pytest.mark.parametrize("mode", MODES)
def test_optimal_play_costs_nothing(mode):
    for seed in range(10):
        review = review_seat(whole_game(mode, str(seed), best), 0)
        assert (review.cost, review.costliest(3)) == (0, [])


def test_the_review_does_not_use_the_seed():
    state = whole_game("classic", "seed", at_random(Random(1)))
    assert review_seat(state._replace(seed="another"), 0) == review_seat(state, 0)


@pytest.mark.parametrize(("day", "expected"), REFERENCE["daily"].items())
def test_par_and_perfect_match_the_reference(day, expected):
    assert day_targets(date.fromisoformat(day))._asdict() == expected
