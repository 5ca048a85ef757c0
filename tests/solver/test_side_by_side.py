from random import Random

import pytest

from games.review.side_by_side import side_by_side_page
from games.rules import Action, Kind
from games.solver.review import review_seat, side_by_side
from tests.strategies import ROLL, after, at_random, best, score, whole_game

SEED = "2026-12-25"  # opens on 3, 1, 6, 6, 2


def page(ours, theirs):
    return side_by_side_page(ours, theirs, "Bob", occasion="", back=("", ""))


@pytest.mark.parametrize("seed", range(8))
def test_the_gap_is_exactly_luck_and_choices_and_the_turns_add_up_to_it(seed):
    ours, theirs = (whole_game("classic", str(seed), at_random(Random(n))) for n in (1, 2))
    turns, _, split = side_by_side(ours, theirs)
    assert split.gap == ours.totals[0] - theirs.totals[0]
    assert split.choices == pytest.approx(review_seat(theirs, 0).cost - review_seat(ours, 0).cost)
    assert split.luck + split.choices == pytest.approx(split.gap)
    assert sum(each.swing for each in turns) == pytest.approx(split.gap)
    assert split.decided_in.swing * split.gap > 0
    assert side_by_side(theirs, ours).split.decided_in.round == split.decided_in.round


def test_the_same_game_twice_never_parts():
    game = whole_game("classic", SEED, best)
    shown = page(game, game)
    assert (shown["verdict"], shown["deciding"]) == ("You tied", "")
    assert {line.name for each in shown["rounds"] for line in each.lines} == {"Both"}


@pytest.mark.parametrize(
    ("ours", "theirs"), [([(2, 3)], []), ([(2,)], [(3,)]), ([(2, 3), ()], [(2, 3), (2, 3)])]
)
def test_the_parting_marks_the_first_round_that_differed(ours, theirs):
    def one_turn(holds):
        rerolls = [Action(Kind.ROLL, held=held) for held in holds]
        return after(ROLL, *rerolls, score("chance"), Action(Kind.ABANDON), mode="classic")

    shown = page(one_turn(ours), one_turn(theirs))
    assert shown["parting"] == "Your choices first differed in round 1."
    assert shown["rounds"][0].labels == ["First difference"]
    assert shown["by_choices"] == ""


def test_the_page_says_who_played_better_and_by_how_much():
    good, poor = (whole_game("classic", SEED, each) for each in (best, at_random(Random(1))))
    points = round(review_seat(poor, 0).cost)
    assert [page(*pair)["by_choices"] for pair in ((good, poor), (poor, good), (good, good))] == [
        f"Luck aside, you played {points} points better.",
        f"Luck aside, you played {points} points worse.",
        "Luck aside, you played equally well.",
    ]
