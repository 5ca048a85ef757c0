import numpy as np
import pytest

from games.rules import CARDS, CLASSIC
from games.solver import optimal_average
from games.solver.averages import luck_band, luck_share, score_chances
from games.solver.skill import skill_of
from tests.reference import REFERENCE


@pytest.mark.parametrize("key", CARDS)
def test_luck_shares_agree_with_the_reference(key):
    for score, chance in REFERENCE["best_play_scores"][key]["chance_below"].items():
        assert luck_share(CARDS[key], int(score), 0) == pytest.approx(chance, abs=5e-4)


@pytest.mark.slow
@pytest.mark.parametrize("key", CARDS)
def test_the_stored_scores_are_what_the_solver_works_out(key):
    card = CARDS[key]
    chances = score_chances(card)
    scores = np.arange(len(chances))
    mean = chances @ scores
    assert mean == pytest.approx(optimal_average(card))
    spread = REFERENCE["best_play_scores"][key]["standard_deviation"]
    assert (chances @ (scores - mean) ** 2) ** 0.5 == pytest.approx(spread, abs=0.01)
    stored = [luck_share(card, score + 1, 0) for score in scores]
    assert stored == pytest.approx(chances.cumsum(), abs=1e-6)


def test_any_cost_counts_the_score_itself_as_below():
    assert (
        luck_share(CLASSIC, 229, 0) < luck_share(CLASSIC, 229, 0.2) == luck_share(CLASSIC, 230, 0)
    )
    assert (luck_share(CLASSIC, 0, 0), luck_share(CLASSIC, 300, 250)) == (0, 1)


def test_luck_is_cut_in_five_and_skill_stops_at_nothing():
    shares = (0, 0.099, 0.1, 0.3, 0.699, 0.7, 0.9, 1)
    assert list(map(luck_band, shares)) == [0, 0, 1, 2, 2, 3, 4, 4]
    assert list(map(skill_of, (0, 12.5, 140))) == [100, 87.5, 0]
