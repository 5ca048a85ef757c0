"""A guest and an account have played the same dice, and a sign-in joins them."""

from datetime import timedelta

import pytest

from games.challenges import services as challenges
from games.maintenance.audit import run_audit
from games.models import Game, Standing
from games.moderation import removals
from games.rules import MODES
from tests.factories import finished, identity, play_on, start
from tests.pages import text
from tests.strategies import best
from tests.visitor import PASSWORD

pytestmark = pytest.mark.usefixtures("clock")


def sign_in(client):
    client.post("/accounts/login/", {"login": "Ann", "password": PASSWORD})
    reply = client.post("/accounts/guest-games/", {"mine": 1}, follow=True)
    assert run_audit().faults == []
    return text(reply)


def first_attempts():
    return list(Game.objects.filter(is_replay=False))


def test_a_guests_finished_daily_stands_over_a_later_roll(clock, ann, guest, as_guest):
    game = finished(guest, "daily")
    clock.shift(60)
    start(ann, "daily", roll=True)
    assert "25 December Daily twice. Your guest game counts" in sign_in(as_guest)
    assert first_attempts() == [game]
    assert Standing.objects.values_list("first_score", "tries").get() == (game.score, 2)


@pytest.mark.parametrize("because", ["it came first", "the day has closed", "it was removed"])
def test_the_accounts_daily_stands(clock, ann, guest, as_guest, reviewer, because):
    games = {}
    for owner in (ann, guest) if because == "it came first" else (guest, ann):
        games[owner] = finished(owner, "daily", best) if owner is guest else finished(ann, "daily")
        clock.shift(60)
    if because == "it was removed":
        removals.remove_result(games[ann], reviewer, "Rehearsed")
    clock.shift(timedelta(days=because == "the day has closed"))
    before = Standing.objects.get(player__user=ann).first_score
    assert "25 December Daily twice. Your account’s game counts" in sign_in(as_guest)
    assert (first_attempts(), Standing.objects.get().first_score) == ([games[ann]], before)


@pytest.mark.parametrize(("is_closed", "said"), [(False, "guest game"), (True, "account’s game")])
def test_a_challenge_has_the_same_rule(clock, ann, guest, as_guest, is_closed, said):
    challenge = challenges.on_fresh_dice(identity(ann), MODES["classic"])
    guests = play_on(challenges.enter(guest, challenge, name="Gran"))
    clock.shift(60)
    accounts = play_on(challenges.enter(identity(ann), challenge))
    if is_closed:
        challenges.close(identity(ann), challenge)
    assert said in sign_in(as_guest).partition("You played a challenge twice.")[2][:50]
    assert first_attempts() == [accounts if is_closed else guests]


def test_the_game_that_made_a_closed_challenge_stays_in_its_players_figures(ann, guest, as_guest):
    challenge = challenges.from_game(guest, original := finished(guest), name="Gran")
    entry = play_on(challenges.enter(identity(ann), challenge))
    challenges.close(guest, challenge)
    sign_in(as_guest)
    assert (first_attempts(), set(challenge.entries.all())) == ([original], {original, entry})
