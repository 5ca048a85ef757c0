from importlib import import_module

import pytest
from django.apps import apps

from games import moves
from games.accounts.merge import merge_into_account
from games.core.log import state_of
from games.history.own_seat import move_own_seat
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Game, Identity, Review
from games.solver.review import review_seat
from games.solver.trophies import Feat
from tests.factories import finished, play_on, start
from tests.strategies import in_order

SECOND = ["Bob", " ANN"]


def stored(game):
    return Game.objects.get(pk=game.pk)


def check_counts_for(game, seat):
    game, state = stored(game), state_of(game)
    assert (game.own_seat, game.score) == (seat, state.totals[seat])
    assert game.review.cost == pytest.approx(review_seat(state, seat).cost)
    assert bool(game.feats & Feat.SHARED_DEVICE_WIN) is (state.leader == seat)
    assert run_audit().faults == []


def played(client):
    return client.get("/stats/?mode=two_player").context["figures"]["played"]


@pytest.mark.parametrize(
    ("names", "choice", "seat"), [(SECOND, None, 1), (SECOND, 0, 0), (["Bob", "Cy"], None, 0)]
)
def test_the_owners_seat_is_the_chosen_one_or_has_their_name_or_is_first(ann, names, choice, seat):
    check_counts_for(finished(ann, "two_player", names=names, own_seat=choice), seat)


def test_a_game_with_no_own_seat_is_in_history_and_counts_for_nothing(ann, as_ann):
    game = finished(ann, "two_player", names=SECOND, own_seat="none")
    assert as_ann.get(f"{game.get_absolute_url()}record.json").json()["own_seat"] is None
    assert game.get_absolute_url() in as_ann.get("/history/").text
    overview = as_ann.get("/stats/overview.json").json()
    assert (played(as_ann), overview["skill"], overview["trophies"]) == (0, None, [])
    for page in ("", "review/"):
        assert as_ann.get(game.get_absolute_url() + page).status_code == 200
    assert run_audit().faults == []


def test_a_move_that_read_the_old_seat_does_not_store_its_figures(ann):
    game = play_on(start(ann, "two_player", names=SECOND), turns=3)
    move_own_seat(stored(game), 0)
    moves.act(game, in_order(state_of(game)))
    assert run_audit().faults == []


def test_stored_games_count_for_nobody_until_the_chore_seats_their_owner(ann, as_ann):
    wrong = finished(ann, "two_player", names=SECOND, own_seat=0)
    right = finished(ann, "two_player", names=["Ann", "Bob"], own_seat=0)
    import_module("games.migrations.0023_own_seat").unseat_wrong_owners(apps, None)
    assert (played(as_ann), Review.objects.get().game) == (1, right)
    assert as_ann.get("/stats/overview.json").json()["trophies_pending"]
    assert run_audit().faults == []
    assert sum(1 for chore in chores.waiting() for _ in chore.steps()) == 1
    check_counts_for(wrong, 1)
    assert played(as_ann) == 2


def test_a_guests_games_take_the_accounts_seat_unless_the_guest_chose(ann, monkeypatch):
    monkeypatch.setattr("games.history.own_seat._AT_ONCE", 1)
    guest = Identity(guest_key="k" * 64)
    games = [
        finished(guest, "two_player", names=SECOND, own_seat=choice) for choice in (0, None, None)
    ]
    merge_into_account(ann, guest.guest_key)
    assert [stored(game).own_seat for game in games] == [0, None, 1]
    assert run_audit().faults == []
    chores.clean_up_if_due()
    for game, seat in zip(games, (0, 1, 1), strict=True):
        check_counts_for(game, seat)
