import re
from random import Random

import pytest

from games.review.reasons import explain
from games.rules import CLASSIC
from games.solver.outcomes import outcomes_of, turn_average
from games.solver.review import review_seat
from tests.solver.test_values import position
from tests.strategies import at_random, whole_game


def positions(mode):
    game = whole_game(mode, "reasons", at_random(Random(1)))
    return [each.position for each in review_seat(game, 0).decisions]


@pytest.mark.parametrize("mode", ["classic", "traditional"])
def test_an_option_s_endings_give_back_its_value(mode):
    for here in positions(mode):
        any_one = here.turn.open[0]
        whole = here.commit(any_one).value - any_one.score(here.dice) + here.usual_worth(any_one)
        for option in here.options:
            ends = outcomes_of(here, option)
            spent = sum(here.usual_worth(each) * ending.chance for each, ending in ends.items())
            assert sum(ending.chance for ending in ends.values()) == pytest.approx(1)
            assert turn_average(ends) + whole - spent == pytest.approx(option.value)


@pytest.mark.parametrize("mode", ["classic", "traditional"])
def test_the_two_parts_add_up_to_the_cost_as_shown(mode):
    for here in positions(mode):
        for option in (each for each in here.options if here.cost(each) >= 0.05):
            verdict, (now, later) = explain(here, option)
            assert f"Better by {now.points + later.points:.1f}:" in verdict
            assert f"{now.points + later.points:.1f}" == f"{here.cost(option):.1f}"
            ours, theirs = map(float, re.findall(r"\d+(?:\.\d)?", now.detail)[:2])
            assert ours - theirs == pytest.approx(now.points)
            assert theirs == pytest.approx(turn_average(outcomes_of(here, option)), abs=0.15)
            if len(here.turn.open) == 1:
                assert later.points == 0


def test_the_reason_for_a_hold_gives_the_chance_of_the_pattern():
    here = position(CLASSIC, ["large_straight"], (2, 3, 4, 5, 5), 1)
    verdict, parts = explain(here, here.reroll((0, 1, 2)))
    assert " ".join([verdict, *(f"{name}, {gain:+.1f}: {text}" for name, gain, text in parts)]) == (
        "Better by 8.9: it scores more now. "
        "This turn, +8.9: It averages 13.3 instead of 4.4. "
        "It scores in Large straight 33% of the time, instead of 11%. "
        "Left for later, +0.0: Nothing: this is the last turn."
    )


def test_no_reason_speaks_of_the_chance_of_making_chance():
    here = position(CLASSIC, ["chance"], (6, 6, 5, 1, 1), 1)
    now, _ = explain(here, here.reroll(())).parts
    assert now.detail == "It averages 24.0 instead of 17.5."


def test_fewer_points_now_are_owned_up_to():
    here = position(CLASSIC, ["ones", "chance"], (1, 1, 2, 3, 5), 0)
    verdict, (now, later) = explain(here, here.commit(CLASSIC.category("chance")))
    assert verdict.endswith("it scores less now, but more later.")
    # With one category left, Chance averages 23.33 and Ones 2.11.
    assert (now.points, later.points) == (2 - 12, 21.2)
    assert later.detail == "Later on, Chance is worth more than Ones."


def test_between_two_holds_the_reason_names_what_each_uses_up():
    here = position(CLASSIC, ["threes", "fives", "small_straight"], (2, 4, 2, 3, 2), 1)
    _, later = explain(here, here.reroll((0, 1, 2, 3))).parts
    assert later.points < 0
    assert later.detail == (
        "The chance of filling Small straight this turn is 56% instead of 33%. "
        "The chance of filling Threes this turn is 44% instead of 67%. "
        "Later on, Small straight is worth more than Threes."
    )


def test_a_hold_with_no_one_aim_is_not_backed_by_a_stray_category():
    here = position(CLASSIC, [each.key for each in CLASSIC.categories], (1, 1, 2, 4, 6), 2)
    now, _ = explain(here, here.commit(CLASSIC.category("fours"))).parts
    assert now.points > 0
    assert now.detail.endswith(" instead of 4.")
