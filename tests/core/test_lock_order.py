import re

import pytest

from games.clubs import services as club_services
from games.core.transactions import LockedOutOfOrder, lock_again, lock_all, queued_transaction
from games.models import Club, Game, Player
from games.web.access import NO_SUCH_CLUB
from tests.clubs.helpers import club_of
from tests.factories import start
from tests.pages import text
from tests.site import ROOT


def test_a_player_cannot_be_locked_after_a_game(ann):
    game = start(ann)
    with queued_transaction():
        lock_again(game)
        with pytest.raises(LockedOutOfOrder, match="a Player before a Game"), queued_transaction():
            lock_again(game.player)


def test_a_row_that_is_held_can_be_locked_again_and_the_next_transaction_starts_afresh(ann):
    game = start(ann)
    with queued_transaction():
        assert [lock_again(row) for row in (game.player, game, game.player)][-1] == game.player
    with queued_transaction():
        assert lock_all(Game.objects.all()) == [game.pk]
    with queued_transaction():
        assert lock_all(Player.objects.all()) == [game.player_id]


def test_only_one_module_begins_transactions_and_locks_rows():
    direct = re.compile(r"select_for_update|\batomic\b")
    files = [file for file in (ROOT / "games").rglob("*.py") if "migrations" not in file.parts]
    found = {file.name for file in files if direct.search(file.read_text())}
    assert found == {"transactions.py", "cache.py"}  # the cache locks none of the game's rows


def test_a_row_that_goes_during_a_request_gets_a_sentence(ann, as_ann, monkeypatch):
    def deleted_first(who, club, name, rename=club_services.rename):
        Club.objects.all().delete()
        rename(who, club, name)

    monkeypatch.setattr(club_services, "rename", deleted_first)
    reply = as_ann.post(f"{club_of(ann).get_absolute_url()}rename/", {"name": "Kin"})
    assert (reply.status_code, NO_SUCH_CLUB in text(reply)) == (404, True)
