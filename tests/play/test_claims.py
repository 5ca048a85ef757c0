from datetime import timedelta
from unittest.mock import patch

import pytest
from django.test import Client

from games import moves
from games.challenges.rivals import rivals
from games.core.log import state_of
from games.lib import time
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Claim, Game
from games.rules import TRADITIONAL, Action, Kind, seated
from games.web.kept import KEPT_COOKIE
from tests.factories import (
    UserFactory,
    abandon,
    everything_stored,
    finished,
    identity,
    keep,
    play_on,
)
from tests.pages import text, url

NAMES = ["Ann", "Bob", "Cy"]


def browser(name):
    client = Client()
    client.user = UserFactory(username=name)
    client.force_login(client.user)
    return client


@pytest.fixture
def game(ann):
    return finished(ann, seated(TRADITIONAL, 3), names=NAMES, seed="three-8")


def link(client, game, seat):
    shown = client.post(url(game) + f"seats/{seat}/link/", follow=True)
    path = Claim.objects.get(game=game, seat=seat).get_absolute_url()
    assert path in shown.text
    assert 'class="qr"' in shown.text
    return path


def seat_of(client, path):
    return client.get(f"{path}record.json").json()["own_seat"]


def test_a_link_explains_then_gives_one_copy_to_one_person(game, as_ann):
    path, bob = link(as_ann, game, 1), browser("Bob")
    assert link(as_ann, game, 1) == path
    before = everything_stored()
    assert "Did you play as <bdi>Bob</bdi>?" in bob.get(path).text
    assert as_ann.post(path).url == url(game)
    assert everything_stored() == before

    copy = bob.post(path).url
    assert (bob.post(path).url, seat_of(bob, copy)) == (copy, 1)
    assert Client().get(path).status_code == Client().post(path).status_code == 404
    for refused in ("seats/1/link/", "seats/0/link/", "own-seat/"):
        assert as_ann.post(url(game) + refused, {"own_seat": 1}).status_code == 409
    assert Game.objects.count() == 2

    bob.post(f"{copy}own-seat/", {"own_seat": "none"})
    assert Client().post(path).status_code == 404
    as_ann.post(url(game) + "own-seat/", {"own_seat": 1})
    assert seat_of(as_ann, url(game)) == 1
    assert run_audit().faults == []


def test_a_link_ends_after_a_week_or_when_the_owner_takes_its_seat(clock, game, as_ann):
    old, taken = link(as_ann, game, 1), link(as_ann, game, 2)
    as_ann.post(url(game) + "own-seat/", {"own_seat": 2})
    assert Client().post(taken).status_code == 404
    clock.shift(timedelta(weeks=1))
    assert Client().post(old).status_code == 404
    assert Client().post(link(as_ann, game, 1)).status_code == 302


def test_a_game_counts_once_between_each_pair_of_its_holders(game, ann, as_ann):
    bob, guest = browser("Bob"), Client()
    bob.post(link(as_ann, game, 1))
    assert seat_of(guest, guest.post(link(as_ann, game, 2)).url) == 2
    totals = dict(zip(NAMES, state_of(game).totals, strict=True))
    for user in (ann, bob.user):
        own, found = totals[user.username], rivals(identity(user), 1, time.now())["rivals"]
        assert {rival.person.name: rival.overall for rival in found} == {
            name: (own > total, own < total, own == total)
            for name, total in totals.items()
            if name != user.username
        }


@pytest.fixture
def begun(as_ann):
    """Bob is kept on Ann's device, and Cy only has an account."""
    bob, _ = browser("Bob"), browser("Cy")
    as_ann.cookies[KEPT_COOKIE] = bob.session.session_key
    fields = {"mode": "party", "card": "traditional", "name": ["bob", "Ann", "Cy"]}
    assert as_ann.post("/games/", fields).status_code == 302
    return Game.objects.get()


def holders():
    return dict(Game.objects.values_list("player__user__username", "own_seat"))


def finish(client, game):
    moves.act(play_on(game, turns=35), Action(Kind.ROLL))
    fields = {"step": state_of(game).step, "category": "yacht", "confirm": 1}
    assert client.post(url(game) + "score/", fields).status_code == 302


def test_a_kept_player_finds_the_game_in_their_record(begun, as_ann):
    assert as_ann.post(url(begun) + "own-seat/", {"own_seat": 0}).status_code == 409
    finish(as_ann, begun)
    assert holders() == {"Ann": 1, "Bob": 0}
    assert (Claim.objects.count(), run_audit().faults) == (0, [])


def test_a_chore_hands_out_what_a_killed_server_did_not(begun, as_ann):
    with patch("games.play.claims.hand_out"):
        finish(as_ann, begun)
    assert sum(1 for chore in chores.waiting() for _ in chore.steps()) == 1
    assert holders() == {"Ann": 1, "Bob": 0}


def test_an_abandoned_game_goes_to_nobody_else(begun, as_ann):
    assert as_ann.post(url(abandon(begun)) + "seats/2/link/").status_code == 422
    chores.clean_up_if_due()
    assert (holders(), Claim.objects.count()) == ({"Ann": 1}, 0)


@pytest.mark.parametrize(
    ("fields", "names", "own", "choice"),
    [
        ({}, ["", "Ann", "Cy"], 1, None),
        ({"mark": 2}, ["", "Ann", "Cy"], 2, 2),
        ({"mark": 1}, ["", "Ann", "Cy"], None, "none"),
        ({"own_seat": 2, "remove": 0}, ["Ann", "Cy"], 1, 1),
        ({"pick": "Bob"}, ["Bob", "Ann", "Cy"], 1, None),
        ({"pick": "Dee"}, ["", "Ann", "Cy"], 1, None),
    ],
)
def test_the_form_moves_the_mark_and_seats_kept_players(as_ann, fields, names, own, choice):
    as_ann.cookies[KEPT_COOKIE] = browser("Bob").session.session_key
    sent = {"card": "classic", "name": ["", "Ann", "Cy"], **fields}
    setup = as_ann.post("/games/seats/", sent).context["board"].setup
    assert ([seat.name for seat in setup.seats], setup.own_seat) == (names, own)
    assert setup.choice == choice


@pytest.mark.parametrize(
    ("names", "own", "promised"), [(["Ann", "Bob"], None, 2), (["Ann", ""], 1, 1)]
)
def test_a_kept_players_seat_is_not_the_starters(client, ann, bob, names, own, promised):
    keep(client, ann, bob)
    client.post("/games/", {"mode": "two_player", "name": names})
    assert (Game.objects.get().own_seat, Claim.objects.count()) == (own, promised)
    assert not chores.has_games_awaiting_a_seat()


@pytest.mark.parametrize(("mark", "seated"), [("", ["Ann", "Bob"]), (0, ["", "Ann", "Bob"])])
def test_picks_fill_every_blank_seat_but_a_chosen_one(client, ann, bob, mark, seated):
    keep(client, ann, bob)
    names = ["", ""]
    for pick in ("Ann", "Bob"):
        sent = {"card": "classic", "name": names, "pick": pick, "own_seat": mark}
        setup = client.post("/games/seats/", sent).context["board"].setup
        names = [seat.name for seat in setup.seats]
    assert (names, all(is_seated for _, is_seated in setup.kept)) == (seated, True)


def test_moving_the_own_seat_names_the_account_before_and_after(game, as_ann):
    assert "This was Ann" in text(as_ann.get(url(game))).partition("Wrong player?")[2]
    page = as_ann.post(url(game) + "own-seat/", {"own_seat": 2}, follow=True)
    assert "Cy’s score now counts for Ann." in text(page)


def test_a_link_opened_as_the_wrong_player_comes_back_after_a_switch(game, as_ann, bob):
    path, tablet = link(as_ann, game, 1), browser("Dad")
    keep(tablet, bob)
    assert "Not Dad? Switch player" in text(tablet.get(path))
    switch = f"/accounts/switch/?next={path}"
    assert tablet.post(switch, {"player": "new"}).url == f"/accounts/login/?next={path}"
    assert tablet.post(switch, {"player": bob.pk}).url == path
    tablet.post(path)
    used = text(Client().get(path))
    assert ("You need a new link" in used, "Error 404" in used) == (True, False)
