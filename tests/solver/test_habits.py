from collections import Counter, defaultdict
from random import Random

import pytest

from games.rules import CARDS as CARD_NAMED
from games.solver import Position
from games.solver.drills import CLEAR, fresh_scene
from games.solver.habits import (
    HABITS,
    Habit,
    HabitCost,
    clearly_leads,
    costliest_habits,
    costs_by_habit,
    habit_of,
)
from games.solver.skill import clearly_differ, margin
from games.solver.values import all_open, bit_of
from tests.planted import BLUNT, PLANTED, first_habit
from tests.strategies import at_random, best
from tests.typical import CARDS, TYPICAL, reviews, share_of_last_resorts, typical_costs

# Card, open categories (blank for all), dice, rolls left, and a category or the faces held.
EXAMPLES = {
    "stopping_early": ("classic", "", "12346", 2, "small_straight"),
    "rolling_on": ("classic", "", "23456", 1, "2345"),
    "early_chance": ("traditional", "", "11113", 0, "choice"),
    "late_chance": ("traditional", "choice yacht", "25566", 0, "yacht"),
    "grabbing_points": ("classic", "ones sixes yacht", "13556", 0, "sixes"),
    "wrong_sacrifice": ("classic", "large_straight yacht", "12566", 0, "large_straight"),
    "passing_up": ("traditional", "", "56666", 0, "sixes"),
    "chasing_straight": ("traditional", "", "24446", 2, "246"),
    "overlooking_straight": ("classic", "small_straight", "44666", 1, "666"),
    "wrong_run": ("classic", "ones large_straight yacht", "23445", 1, "24"),
    "chasing_full_house": ("traditional", "", "11344", 2, "1144"),
    "overlooking_full_house": ("classic", "full_house yacht", "45566", 1, "66"),
    "filled_faces": ("classic", "fives sixes", "14446", 1, "444"),
    "low_faces": ("traditional", "twos sixes choice four_of_a_kind", "22346", 2, "22"),
    "high_faces": ("traditional", "", "22236", 1, "6"),
    "spare_dice": ("classic", "fours sixes yacht", "14446", 2, "4446"),
    "too_few_dice": ("traditional", "", "33356", 2, "33"),
}


def test_every_habit_has_an_example_and_a_planted_player():
    assert list(EXAMPLES) == list(PLANTED) == list(HABITS)


@pytest.mark.parametrize("habit", EXAMPLES)
def test_a_plain_case_of_a_habit_is_filed_under_it(habit):
    card, still_open, dice, rolls_left, choice = EXAMPLES[habit]
    card = CARD_NAMED[card]
    open_set = sum(bit_of(card, card.category(key)) for key in still_open.split())
    position = Position(card, open_set or all_open(card), tuple(map(int, dice)), rolls_left)
    if choice.isdigit():
        held = tuple(map(int, choice))
        chosen = next(each for each in position.top_options(99) if position.kept(each) == held)
    else:
        chosen = position.commit(card.category(choice))
    assert habit_of(position, chosen).key == habit
    assert habit_of(position, position.best) is None


@pytest.mark.parametrize("card", CARDS)
def test_each_costly_decision_is_filed_once_so_habits_sum_to_the_cost(card):
    played = list(reviews(at_random(Random(0)), card, "anyone", 20))
    for review in played:
        filed = [int(place) for costs in costs_by_habit(review).values() for place in costs]
        assert sorted(filed) == [n for n, each in enumerate(review.decisions) if each.cost]
    costs = costliest_habits([costs_by_habit(review) for review in played])
    assert sum(costly.cost for costly in costs) == pytest.approx(sum(r.cost for r in played) / 20)


@pytest.mark.parametrize("card", CARDS)
def test_a_player_who_always_plays_best_has_no_habit(card):
    assert (
        costliest_habits([costs_by_habit(review) for review in reviews(best, card, "best", 30)])
        == []
    )


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize(("key", "habit"), [*PLANTED.items(), *BLUNT])
@pytest.mark.slow
def test_a_planted_habit_is_named_first_after_thirty_games(key, habit, card):
    assert first_habit(habit, card, player=key) == key


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("name", TYPICAL)
@pytest.mark.slow
def test_no_last_resort_holds_over_a_fifth_of_a_typical_players_cost(name, card):
    assert share_of_last_resorts(typical_costs(name, card, 40)) <= 0.2


def test_what_the_advice_says_of_the_dice_and_the_card_holds_for_what_is_filed_under_it():
    filed = defaultdict(list)
    for card in CARDS:
        for review in reviews(at_random(Random(1)), card, "anyone", 6):
            for position in (each.position for each in review.decisions):
                for option in position.top_options(99):
                    if habit := habit_of(position, option):
                        filed[habit.key].append((position, option))

    def is_open(position, word):
        return any(word in category.key for category in position.turn.open)

    def worth(position, option):
        return position.usual_worth(option.category)

    claims = {
        "stopping_early": lambda p, o: p.rolls_left and o.category and not p.best.category,
        "rolling_on": lambda p, o: p.best.category.score(p.dice) and not o.category,
        "late_chance": lambda p, o: p.best.category.score(p.dice) == sum(p.dice),
        "grabbing_points": lambda p, o: worth(p, o) > worth(p, p.best),
        "passing_up": lambda p, o: p.best.category.score(p.dice),
        "overlooking_straight": lambda p, o: is_open(p, "straight"),
        "wrong_run": lambda p, o: is_open(p, "straight"),
        "chasing_full_house": lambda p, o: len(o.hold) == 4 and is_open(p, "full_house"),
        "overlooking_full_house": lambda p, o: len(p.best.hold) == 4 and is_open(p, "full_house"),
        "low_faces": lambda p, o: min(p.kept(o)) < max(p.kept(p.best), default=4),
        "high_faces": lambda p, o: max(p.kept(o)) > min(p.kept(p.best)),
        "spare_dice": lambda p, o: len(o.hold) > len(p.best.hold),
        "too_few_dice": lambda p, o: Counter(p.kept(p.best)) - Counter(p.kept(o)),
    }
    for key, holds in claims.items():
        assert filed[key], key
        assert [case for case in filed[key] if not holds(*case)] == [], key


@pytest.mark.parametrize("card", CARDS)
def test_every_habit_can_be_drilled(card):
    random = Random(0)
    for key, habit in HABITS.items():
        position = fresh_scene(CARD_NAMED[card], key, random).position
        wrong = position.top_options(4)[1:]
        assert position.cost(wrong[0]) >= CLEAR
        assert habit in [habit_of(position, option) for option in wrong]


def test_a_margin_is_two_standard_errors_and_needs_ten_games():
    assert margin([10, 20] * 5) == pytest.approx(10 / 3)
    assert margin([10, 20] * 4) == float("inf")
    assert clearly_differ([10, 20] * 5, [15, 25] * 5)
    assert not clearly_differ([10, 20] * 5, [14, 24] * 5)


def test_a_habit_leads_clearly_only_if_it_does_so_game_after_game():
    def costly(by_game):
        return HabitCost(Habit("", "", ""), by_game, 1)

    assert clearly_leads(costly([3, 4] * 5), costly([2, 2] * 5))
    assert not clearly_leads(costly([40] + [0] * 9), costly([2, 2] * 5))
