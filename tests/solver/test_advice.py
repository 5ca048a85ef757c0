"""What the rules page says under "When to take a sure score" is best play on an empty card."""

from collections import Counter
from itertools import combinations_with_replacement

import pytest

from games.rules import CLASSIC, TRADITIONAL
from games.solver import Position

HANDS = list(combinations_with_replacement(range(1, 7), 5))


def shaped(*counts):
    return [dice for dice in HANDS if sorted(Counter(dice).values()) == list(counts)]


def best(card, dice, rolls_left):
    """The category to score, or the faces to keep."""
    position = Position(card, 2 ** len(card.categories) - 1, dice, rolls_left)
    return position.best.category.key if position.best.category else position.kept(position.best)


@pytest.mark.parametrize("card", [TRADITIONAL, CLASSIC], ids=["traditional", "classic"])
@pytest.mark.parametrize("rolls_left", [1, 2])
def test_yachts_and_straights_are_scored_and_four_alike_roll_on(card, rolls_left):
    assert {best(card, dice, rolls_left) for dice in shaped(5)} == {"yacht"}
    for dice in ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6)):
        assert best(card, dice, rolls_left).endswith("straight")
    for dice in shaped(1, 4):
        assert best(card, dice, rolls_left) == (dice[2],) * 4


def test_an_opening_classic_full_house_is_scored_only_with_three_low_dice():
    for dice in shaped(2, 3):
        assert best(CLASSIC, dice, 2) == ("full_house" if dice[2] <= 2 else (dice[2],) * 3)


@pytest.mark.parametrize("rolls_left", [1, 2])
def test_a_traditional_full_house_goes_by_its_sum(rolls_left):
    plays = [(sum(dice), best(TRADITIONAL, dice, rolls_left)) for dice in shaped(2, 3)]
    assert {play for total, play in plays if total >= 27} == {"full_house"}
    assert all(isinstance(play, tuple) for total, play in plays if total < 18)
