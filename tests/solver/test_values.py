from collections import Counter
from functools import cache
from itertools import combinations, product
from random import Random

import pytest

from games.rules import CLASSIC, TRADITIONAL
from games.solver import Position, optimal_average
from games.solver.outcomes import outcomes_of
from games.solver.values import all_open, bit_of, points_to_come
from tests.reference import CARDS, REFERENCE


def position(card, keys, dice, rolls_left):
    open_set = all_open(card)
    if keys != "all":
        open_set = sum(bit_of(card, card.category(key)) for key in keys)
    return Position(card, open_set, tuple(dice), rolls_left)


@pytest.mark.parametrize("name", CARDS)
def test_the_tables_agree_with_the_reference(name):
    card, expected = CARDS[name], REFERENCE["optimal_expected_score"][name]
    assert optimal_average(card) == pytest.approx(expected["whole_game"], abs=1e-7)
    alone = {each.key: points_to_come(card)[bit_of(card, each)] for each in card.categories}
    assert alone == pytest.approx(expected["last_open_category"], abs=1e-4)


@pytest.mark.parametrize("case", REFERENCE["positions"])
def test_the_reference_positions(case):
    best = position(CARDS[case["card"]], case["open"], case["dice"], case["rolls_left"]).best
    move = {"score": best.category.key} if best.category else {"hold": list(best.hold)}
    assert move == case["best"]
    assert best.value == pytest.approx(case["expected_points_to_come"], abs=1e-4)


# A second solver: plain recursion over every way the dice can fall, with none of the first's code.


@cache
def falls(count):
    outcomes = Counter(tuple(sorted(each)) for each in product(range(1, 7), repeat=count))
    return [(faces, times / 6**count) for faces, times in outcomes.items()]


@cache
def brute_keep(still_open, kept, rolls_left):
    if not still_open:
        return 0
    return sum(
        chance * brute_hand(still_open, tuple(sorted(kept + faces)), rolls_left - 1)
        for faces, chance in falls(5 - len(kept))
    )


def brute_commit(still_open, dice, category):
    return category.score(dice) + brute_keep(still_open - {category}, (), 3)


@cache
def brute_hand(still_open, dice, rolls_left):
    values = [brute_commit(still_open, dice, category) for category in still_open]
    if rolls_left:
        keeps = {kept for size in range(5) for kept in combinations(dice, size)}
        values += [brute_keep(still_open, kept, rolls_left) for kept in keeps]
    return max(values)


@pytest.mark.parametrize("seed", range(8))
def test_every_option_of_a_small_endgame_agrees_with_brute_force(seed):
    random, card = Random(seed), (TRADITIONAL, CLASSIC)[seed % 2]
    still_open = frozenset(random.sample(card.categories, 1 + seed % 3))
    for rolls_left in [0, 1, 2] * 5:
        dice = tuple(random.choices(range(1, 7), k=5))
        here = position(card, [each.key for each in still_open], dice, rolls_left)
        for category in still_open:
            expected = brute_commit(still_open, dice, category)
            assert here.commit(category).value == pytest.approx(expected)
        for size in range(5 if rolls_left else 0):
            for hold in combinations(range(5), size):
                kept = tuple(sorted(dice[die] for die in hold))
                expected = brute_keep(still_open, kept, rolls_left)
                assert here.reroll(hold).value == pytest.approx(expected)


def test_a_tie_costs_nothing_and_names_the_commit_then_the_lowest_mask():
    hopeless = position(CLASSIC, ["yacht"], (1, 2, 3, 4, 5), 1)
    assert hopeless.best.hold == ()
    assert hopeless.cost(hopeless.reroll((3,))) == 0

    made = position(CLASSIC, ["small_straight"], (1, 2, 3, 4, 6), 1)
    assert made.best.category.key == "small_straight"
    assert made.cost(made.reroll((0, 1, 2, 3))) == 0

    either = position(TRADITIONAL, ["little_straight", "big_straight"], (1, 1, 1, 6, 6), 0)
    assert either.best.category.key == "little_straight"


def test_top_options_list_each_set_of_kept_faces_once():
    here = position(CLASSIC, "all", (6, 6, 6, 6, 6), 2)
    holds = [option for option in here.top_options(99) if not option.category]
    assert sorted(len(option.hold) for option in holds) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("rolls_left", "chance"), [(1, 1 / 3), (2, 5 / 9)])
def test_the_chance_of_finishing_an_open_ended_straight(rolls_left, chance):
    here = position(CLASSIC, ["large_straight"], (2, 3, 4, 5, 5), rolls_left)
    [outcome] = outcomes_of(here, here.reroll((0, 1, 2, 3))).values()
    assert (outcome.scoring, outcome.points) == pytest.approx((chance, 40 * chance))
