from itertools import combinations

import pytest

from games.rules import Action, Kind, face
from tests.reference import REFERENCE
from tests.strategies import ROLL, after, score

DICE = REFERENCE["dice"]
LEGAL_HOLDS = [hold for size in range(5) for hold in combinations(range(5), size)]


def test_each_die_has_the_reference_stream():
    streams = [[face(DICE["seed"], die, *divmod(n, 3)) for n in range(9)] for die in range(5)]
    assert streams == DICE["first_nine_faces_of_each_die"]


def test_a_turn_draws_on_the_streams_as_the_reference_does():
    rolls = [Action(Kind.ROLL, held=tuple(roll["held"])) for roll in DICE["first_turn"]]
    assert [list(roll.dice) for roll in after(*rolls).rolls] == [
        roll["dice"] for roll in DICE["first_turn"]
    ]
    assert list(after(*rolls, score("choice"), ROLL).dice) == DICE["second_turn_opens"]


@pytest.mark.parametrize("held", LEGAL_HOLDS)
def test_held_dice_keep_face_and_place_and_change_no_other(held):
    opening, all_rerolled = after(ROLL).dice, after(ROLL, ROLL).dice
    assert after(ROLL, Action(Kind.ROLL, held=held)).dice == tuple(
        opening[die] if die in held else all_rerolled[die] for die in range(5)
    )


def test_turns_are_counted_across_seats():
    state = after(ROLL, score("choice"), ROLL, mode="two_player")
    assert (state.seat, list(state.dice)) == (1, DICE["second_turn_opens"])
