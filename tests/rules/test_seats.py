import pytest

from games import rules
from games.rules import CLASSIC, MODES, TRADITIONAL, Turn, errors, seated
from tests.strategies import NOON


def test_two_on_the_traditional_card_is_the_two_player_mode():
    assert seated(TRADITIONAL, 2) is MODES["two_player"]
    assert {seated(CLASSIC, 2).key, seated(TRADITIONAL, 3).key} == {"party"}


@pytest.mark.parametrize("card", [TRADITIONAL, CLASSIC], ids=lambda card: card.key)
def test_a_party_plays_its_card_as_one_player_would_but_without_hints(card):
    party, solo = seated(card, 6), MODES[card.key]
    assert (party.name, party.seats, party.rounds) == ("Party of six", 6, solo.rounds)
    assert party.needs_confirmation(5) == solo.needs_confirmation(5)
    assert (party.allows_hints, party.takes_challenges) == (False, False)
    assert party is seated(card, 6)


@pytest.mark.parametrize(("seats", "refusal"), [(1, errors.TooFewSeats), (7, errors.TooManySeats)])
def test_a_table_seats_two_to_six(seats, refusal):
    with pytest.raises(refusal):
        seated(CLASSIC, seats)


@pytest.mark.parametrize(
    ("totals", "ranks", "leader"),
    [
        ([26, 22, 30], [2, 3, 1], 2),
        ([30, 22, 30, 5], [1, 3, 1, 4], None),
        ([9, 5, 5], [1, 2, 2], 0),
    ],
)
def test_equal_totals_share_a_rank(totals, ranks, leader):
    choice = TRADITIONAL.category("choice")
    turns = tuple(Turn(seat, (), choice, points) for seat, points in enumerate(totals))
    state = rules.new_game(seated(TRADITIONAL, len(totals)), "", NOON)._replace(turns=turns)
    assert (state.ranks, state.leader) == (ranks, leader)
