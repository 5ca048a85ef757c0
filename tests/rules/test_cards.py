from collections import Counter
from itertools import combinations_with_replacement, product

import pytest

from games.rules import CLASSIC, TRADITIONAL, bank_pattern
from games.rules.cards import Family
from tests.reference import CARDS, REFERENCE

ALL_ROLLS = list(product(range(1, 7), repeat=5))


@pytest.mark.parametrize("name", CARDS)
def test_every_roll_in_every_category_agrees_with_the_reference(name):
    found = {}
    for category in CARDS[name].categories:
        points = [category.score(roll) for roll in ALL_ROLLS]
        found[category.key] = {
            "rolls_that_score": sum(map(bool, points)),
            "total_points": sum(points),
        }
    assert list(found.items()) == list(REFERENCE["over_all_7776_rolls"][name].items())


def test_every_roll_banks_as_the_reference_says():
    assert REFERENCE["rush_over_all_7776_rolls"] == {
        "banked_as": Counter(bank_pattern(roll).key for roll in ALL_ROLLS),
        "total_points": sum(bank_pattern(roll).score(roll) for roll in ALL_ROLLS),
    }


@pytest.mark.parametrize("card", CARDS.values())
def test_the_order_of_the_dice_never_matters(card):
    for category, roll in product(card.categories, ALL_ROLLS):
        assert category.score(roll) == category.score(tuple(sorted(roll)))


@pytest.mark.parametrize(
    ("card", "key", "dice", "points"),
    [
        (CLASSIC, "small_straight", (1, 2, 3, 3, 4), 30),
        (TRADITIONAL, "little_straight", (1, 2, 3, 3, 4), 0),
        (CLASSIC, "four_of_a_kind", (6, 6, 6, 6, 4), 28),
        (TRADITIONAL, "four_of_a_kind", (6, 6, 6, 6, 4), 24),
        (CLASSIC, "threes", (3, 3, 3, 3, 3), 15),
        (CLASSIC, "four_of_a_kind", (3, 3, 3, 3, 3), 15),
        (TRADITIONAL, "four_of_a_kind", (3, 3, 3, 3, 3), 12),
        (CLASSIC, "full_house", (3, 3, 3, 3, 3), 0),
        (TRADITIONAL, "full_house", (3, 3, 3, 3, 3), 0),
    ],
)
def test_the_hands_that_other_games_get_wrong(card, key, dice, points):
    assert card.category(key).score(dice) == points


def test_bank_goes_by_order_and_not_by_points():
    dice = (6, 6, 6, 5, 5)
    assert (bank_pattern(dice).key, bank_pattern(dice).score(dice)) == ("full_house", 25)


@pytest.mark.parametrize("card", CARDS.values(), ids=CARDS)
def test_each_category_scores_as_its_family_says(card):
    for dice in combinations_with_replacement(range(1, 7), 5):
        counts = sorted(map(dice.count, set(dice)))
        for category in card.categories:
            fits = {
                Family.FACE: category.face in dice,
                Family.FULL_HOUSE: counts == [2, 3],
                Family.RUN: any(run <= set(dice) for run in category.runs),
                Family.CATCH_ALL: True,
                Family.ALIKE: counts[-1] >= 3 and category.score(dice) > 0,
            }
            assert (category.score(dice) > 0) is fits[category.family]
