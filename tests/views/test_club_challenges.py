"""What becomes of a challenge when its people or its club go, and what Friends says of it."""

from datetime import timedelta

import pytest

from games.models import Challenge
from games.models.challenge import LIFETIME
from games.rules import MODES
from games.services import challenges, clubs, players, shares
from tests.clubs import club_of
from tests.factories import finished, identity, play_on
from tests.pages import text, url
from tests.views.test_challenges import board, enter, games_stay_sound, listed  # noqa: F401


@pytest.fixture
def club(clock, ann, bob):
    return club_of(ann, bob)


def made_by(maker, club=None, name=""):
    return challenges.on_fresh_dice(identity(maker), MODES["classic"], club=club, name=name)


def test_a_deleted_challenges_dice_stay_sealed_and_make_no_other(
    clock, club, ann, bob, as_ann, client_of, client
):
    game = finished(ann)
    entry = play_on(enter(bob, challenges.from_game(identity(ann), game, club=club)))
    link = url(shares.share(entry))
    clubs.delete(club)
    assert client_of(bob).get(url(entry, "record.json")).json()["seed"] is None
    assert "Turn by turn" not in text(client.get(link))
    assert "Challenge a friend" not in text(as_ann.get(url(game)))
    clock.shift(LIFETIME)
    assert client_of(bob).get(url(entry, "record.json")).json()["seed"] == game.seed
    assert "Turn by turn" in text(client.get(link))
    assert "has not been a challenge before" in text(
        as_ann.post("/challenges/", {"game": game.uuid})
    )
    assert not Challenge.objects.exists()


def test_an_expired_guests_name_is_not_kept(clock, guest, ann):
    enter(ann, made_by(guest, name="Gran"))
    clock.shift(timedelta(days=367))
    assert players.delete_expired_guests() == 1
    assert Challenge.objects.get().maker_name == ""
