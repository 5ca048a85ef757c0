from statistics import fmean, stdev

import pytest

from games.rules import CARDS, TRADITIONAL
from games.solver import optimal_average
from games.solver.averages import category_averages
from tests.strategies import best, whole_game


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
def test_the_categories_add_up_to_best_plays_average(card):
    assert sum(category_averages(card).values()) == pytest.approx(optimal_average(card))


@pytest.mark.slow
def test_games_of_best_play_come_near_each_average():
    cards = [whole_game("traditional", str(seed), best).filled(0) for seed in range(300)]
    for category, average in category_averages(TRADITIONAL).items():
        points = [card[category] for card in cards]
        assert abs(fmean(points) - average) < 3 * stdev(points) / len(points) ** 0.5, category.key
