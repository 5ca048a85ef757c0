"""What becomes of a challenge when its people or its club go, and what Friends says of it."""

from datetime import timedelta

import pytest

from games.accounts import deletion
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.history import services as history_services
from games.models import Challenge
from games.models.challenge import LIFETIME
from games.rules import MODES
from tests.challenges.test_challenges import board, enter, games_stay_sound, listed  # noqa: F401
from tests.clubs.helpers import club_of
from tests.factories import UserFactory, finished, identity, play_on, seeded
from tests.pages import HTMX, text, url
from tests.strategies import best
from tests.visitor import PASSWORD
from tests.web.test_pages_left_open import hidden_fields, link_called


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
    link = url(history_services.share(entry))
    clubs.delete_unchecked(club)
    assert client_of(bob).get(url(entry, "record.json")).json()["seed"] is None
    assert "Turn by turn" not in text(client.get(link))
    assert "Challenge a friend" not in text(as_ann.get(url(game)))
    clock.shift(LIFETIME)
    assert client_of(bob).get(url(entry, "record.json")).json()["seed"] == game.seed
    assert "Turn by turn" in text(client.get(link))
    assert "hasn’t been one before" in text(as_ann.post("/challenges/", {"game": game.uuid}))
    assert not Challenge.objects.exists()


def test_an_expired_guests_name_is_not_kept(clock, guest, ann):
    enter(ann, made_by(guest, name="Gran"))
    clock.shift(timedelta(days=367))
    assert deletion.delete_expired_guests() == 1
    assert Challenge.objects.get().maker_name == ""


@pytest.mark.parametrize("how", ["leaves", "is removed"])
def test_whoever_is_out_of_the_club_is_off_its_challenge(club, ann, bob, as_ann, client_of, how):
    challenge, as_bob = made_by(bob, club), client_of(bob)
    play_on(enter(ann, challenge))
    entry = enter(bob, challenge)
    if how == "leaves":
        clubs.leave(identity(bob), club)
    else:
        clubs.remove_member(identity(ann), club, "Bob")
    assert "not in this challenge’s club" in text(as_bob.get(url(entry)))
    play_on(entry, best)
    assert [(rank, name) for rank, name, *_ in listed(as_ann, challenge)] == [(1, "Ann")]
    assert "1 player" in text(as_ann.get("/friends/"))
    assert f"You scored {entry.score}" in text(as_bob.get(url(entry)))

    clubs.join(identity(bob), club.invite)
    assert as_bob.post(url(challenge, "play/")).url == url(entry)
    assert len(listed(as_ann, challenge)) == 2


def test_the_host_can_close_any_of_the_clubs_challenges(club, ann, bob, as_ann, client_of):
    cy = UserFactory()
    clubs.join(identity(cy), club.invite)
    challenge, public = made_by(bob, club), made_by(bob)
    for client, subject, may in [
        (client_of(cy), challenge, False),
        (as_ann, public, False),
        (as_ann, challenge, True),
    ]:
        assert ("Close it early" in text(client.get(url(subject)))) is may
        assert client.post(url(subject, "close/")).status_code == (302 if may else 403)
        assert board(client, subject)["closed"] is may


def test_a_guest_gives_way_to_an_account_of_the_same_name(ann, bob, guest, as_ann):
    challenge = made_by(ann)
    enter(guest, challenge, "BOB")
    enter(bob, challenge)
    assert [name for _, name, *_ in listed(as_ann, challenge)] == ["BOB (guest)", "Bob"]
    assert text(as_ann.get(url(challenge))).count("(guest)") == 1


@pytest.mark.parametrize("how", ["closed", "expired"])
def test_friends_says_who_won_and_a_close_lights_no_dot(clock, ann, bob, guest, client_of, how):
    with seeded("2026-12-25"):
        challenge, as_bob = made_by(ann), client_of(bob)
    play_on(enter(bob, challenge))
    play_on(enter(guest, challenge, "Gran"), best)
    late = enter(ann, challenge)
    as_bob.get(url(challenge))
    assert "is waiting" not in as_bob.get("/rules/").text
    assert "won" not in text(as_bob.get("/friends/"))

    challenges.close(identity(ann), challenge) if how == "closed" else clock.shift(LIFETIME)
    assert "is waiting" not in as_bob.get("/rules/").text
    clock.shift(1)
    play_on(late, best)  # as many as Gran, but unranked
    assert "Closed Gran (guest) won" in text(as_bob.get("/friends/"))
    assert "Gran (guest) won with" in text(as_bob.get(url(challenge)))
    as_bob.get(url(challenge))
    assert "is waiting" not in as_bob.get("/rules/").text


@pytest.mark.parametrize("another_waits", [False, True])
def test_an_entrys_last_move_puts_out_the_dot(ann, bob, client_of, another_waits):
    challenge, as_bob = challenges.from_game(identity(ann), finished(ann)), client_of(bob)
    entry = play_on(enter(bob, challenge), turns=12)
    if another_waits:
        made_by(bob)
    as_bob.post(url(entry, "roll/"), {"step": 24}, headers=HTMX)
    last = {"step": 25, "category": "chance", "confirm": 1}
    reply = as_bob.post(url(entry, "score/"), last, headers=HTMX)
    assert ("data-nothing-waits" in reply.text) is not another_waits
    assert ("is waiting" in as_bob.get("/rules/").text) is another_waits
    assert "A new result is waiting" in client_of(ann).get("/rules/").text


def test_a_link_is_not_said_to_show_a_card_that_is_sealed(clock, ann, as_ann):
    entry = play_on(enter(ann, made_by(ann)))
    pages = url(entry), url(history_services.share(entry))
    assert ["Anyone with the link" in text(as_ann.get(page)) for page in pages] == [False] * 2
    clock.shift(LIFETIME)
    assert ["Anyone with the link" in text(as_ann.get(page)) for page in pages] == [True] * 2


def test_a_members_finished_game_can_become_the_clubs_challenge(club, ann, as_ann):
    game = finished(ann)
    form = as_ann.get(link_called("Challenge a friend", as_ann.get(url(game))))
    assert "Members of Family" in text(form)
    as_ann.post("/challenges/", hidden_fields(form) | {"club": club.uuid})
    assert Challenge.objects.get(club=club).entries.get() == game


def test_signing_up_from_a_result_comes_back_to_it(ann, guest, as_guest):
    entry = play_on(enter(guest, made_by(ann), "Gran"))
    form = link_called("Sign up to keep[^<]*", as_guest.get(url(entry)))
    assert as_guest.post(form, {"username": "Gran", "password1": PASSWORD}).url == url(entry)
