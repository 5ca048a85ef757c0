"""A copy is a game of its owner's own, and nobody holds two from one original."""

import pytest
from django.db import IntegrityError

from games import copies
from games.accounts.merge import merge_into_account
from games.core.log import log_of
from games.maintenance.audit import run_audit
from games.models import Game, Move
from tests.factories import finished, identity, start


def give(owner, game, seat=1, **columns):
    copy = copies.of_seat(game, seat)
    for name, value in columns.items():
        setattr(copy.game, name, value)
    return copies.give(identity(owner), copy)


def test_a_copy_has_the_same_log_and_its_own_seats_figures_and_outlives_its_original(ann, bob):
    game = finished(ann, "two_player")
    copy = give(bob, game)
    assert log_of(copy) == log_of(game)
    assert (copy.score, copy.rival_score) == (game.rival_score, game.score)
    assert (copy.original, copy.player.user) == (game.uuid, bob)
    game.delete()
    assert run_audit() == (1, [])


def test_nobody_holds_two_games_from_one_original(ann, bob):
    game = finished(ann, "two_player")
    copy = give(bob, game)
    assert [give(bob, game, 0), give(ann, game), give(ann, copy)] == [None] * 3
    with pytest.raises(IntegrityError):
        Game.objects.filter(pk=copy.pk).update(player=game.player)


def test_an_imported_copy_gives_way_to_a_claimed_one(ann, bob):
    game = finished(ann, "two_player")
    give(bob, game, 0, imported=True)
    claimed = give(bob, game)
    assert give(bob, game, 0, imported=True) is None
    assert list(bob.player.games.all()) == [claimed]


@pytest.mark.parametrize("imported", [False, True])
def test_a_merge_keeps_the_game_played_here_or_else_the_accounts(ann, guest, imported):
    game = finished(guest, "two_player")
    copy = give(ann, game, imported=imported)
    merge_into_account(ann, guest.guest_key)
    assert list(Game.objects.all()) == [game if imported else copy]
    assert run_audit() == (1, [])


def test_an_open_game_a_missing_seat_and_a_changed_face_cannot_be_copied(ann):
    game = finished(ann, "two_player")
    for original, seat in ((start(ann, "two_player", roll=True), 1), (game, 2)):
        with pytest.raises(copies.FailsReplay):
            copies.of_seat(original, seat)
    Move.objects.filter(game=game, sequence=0).update(dice="11111")
    with pytest.raises(copies.FailsReplay):
        copies.of_seat(game, 1)
