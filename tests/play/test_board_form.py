"""What the board's own form does without JavaScript, and which board Play opens."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import OperationalError

from games import moves
from games.lib import sql
from games.models import Game
from games.rules import MODES, Action, Kind, Roll
from games.web.pieces import just_made
from tests.factories import UserFactory, everything_stored, play_on, start
from tests.pages import HTMX, text, url
from tests.strategies import ROLL, after, score

HELD = {"board": 1, "step": 1, "hold": [0, 3]}


def held(response):
    return [die.place for die in response.context["dice"] if die.held]


@pytest.mark.parametrize(
    ("route", "fields", "question"),
    [
        ("score/", {"category": "sixes"}, "Score 12 in Sixes?"),
        ("hint/ask/", {}, "With a hint, this game counts"),
        (None, {"mode": "classic"}, "Quit this game"),
    ],
)
def test_a_question_has_its_own_address_and_holds_outlast_it(ann, as_ann, route, fields, question):
    game = start(ann, roll=True)
    address = url(game, route) if route else "/games/"
    asked = as_ann.post(address, HELD | fields | {"replace": game.uuid}).url
    page = as_ann.get(asked)
    assert (question in text(page), held(page)) == (True, [0, 3])
    assert any(row.enabled for row in page.context["rows"]) == (route == "score/")

    cancelled = as_ann.post(url(game), HELD | {"hold": [4]}, follow=True)
    assert (question in text(cancelled), held(cancelled)) == (False, [4])
    moves.act(game, ROLL)
    assert question not in text(as_ann.get(asked))


def test_holds_outlast_a_hint_and_a_pause(ann, as_ann):
    for mode, route in (("classic", "hint/"), ("rush", "pause/")):
        game = start(ann, mode, roll=True)
        assert held(as_ann.post(url(game, route), HELD, follow=True)) == [0, 3]


def test_a_refusal_shows_the_holds_that_were_sent(ann, as_ann):
    game = start(ann, roll=True)
    assert len(held(as_ann.post(url(game, "roll/"), HELD | {"hold": range(5)}))) == 5
    assert held(as_ann.post(url(game, "roll/"), HELD | {"step": 0})) == []


def test_bank_can_roll_the_next_turn(ann, as_ann):
    game = start(ann, "rush", roll=True)
    statuses = [as_ann.post(url(game, "bank/"), {"step": 1, "roll": 1}).status_code for _ in "12"]
    assert statuses == [302, 409]
    assert [move.kind for move in game.moves.order_by("sequence")] == ["roll", "bank", "roll"]


def test_a_bank_and_its_roll_are_stored_together_or_not_at_all(ann):
    game, insert = start(ann, "rush", roll=True), sql.insert
    stored = everything_stored()

    def fail_to_roll(move):
        if move.kind == "roll":
            raise OperationalError
        insert(move)

    with patch.object(sql, "insert", fail_to_roll), pytest.raises(OperationalError):
        moves.bank_and_roll(game, Action(Kind.BANK))
    assert everything_stored() == stored


@pytest.mark.parametrize(
    ("filled", "rolls", "made"),
    [
        ([], ["66666"], "yacht"),
        (["yacht"], ["66666"], "yacht"),
        ([], ["23456"], "large_straight"),
        (["large_straight"], ["23456"], "small_straight"),
        ([], ["23455", "23456"], "large_straight"),
        ([], ["23455", "23452"], None),
        (["full_house"], ["22333"], None),
        ([], ["22223"], None),
    ],
)
def test_only_a_pattern_just_completed_and_still_open_is_marked(filled, rolls, made):
    state = after(*(each for key in filled for each in (ROLL, score(key))), mode="classic")
    state = state._replace(rolls=tuple(Roll((), tuple(map(int, dice))) for dice in rolls))
    assert just_made(state) is (made and MODES["classic"].card.category(made))


def test_an_unrolled_game_for_two_takes_new_names_and_abandons_nothing(ann, as_ann):
    game = start(ann, "two_player", names=["Ann", "Bob"])
    fields = {"mode": "two_player", "replace": game.uuid}
    assert 'value="Bob"' in as_ann.post("/games/", fields).text
    refused = as_ann.post("/games/", fields | {"name": ["Cy", "cy"], "confirm": 1})
    assert (refused.status_code, 'value="cy"' in refused.text) == (422, True)
    assert as_ann.post("/games/", fields | {"name": ["Cy", "Di"], "confirm": 1}).url == url(game)
    assert Game.objects.get().names == ["Cy", "Di"]


def test_a_long_username_is_shortened_to_a_name_that_is_taken(db, client_of):
    client = client_of(UserFactory(username="W" * 30))
    names = client.get("/?mode=two_player").context["board"].names
    assert client.post("/games/", {"mode": "two_player", "name": names}).status_code == 302


def opened_by_play(client):
    context = client.get("/").context
    return context["game"] or context["mode"].key


def test_play_opens_the_board_just_left(clock, ann, as_ann):
    older = start(ann, "traditional", roll=True)
    clock.shift(1)
    rush = start(ann, "rush", roll=True)
    clock.shift(1)
    as_ann.get(url(older))
    clock.shift(1)
    as_ann.post(url(rush, "pause/"), headers=HTMX)  # sent as its page closed
    assert opened_by_play(as_ann) == older
    as_ann.get("/?mode=classic")
    assert opened_by_play(as_ann) == "classic"
    as_ann.post(url(older, "hold/"), {"step": 1, "hold": 0})
    assert opened_by_play(as_ann) == older


def test_play_follows_a_later_game_on_another_device_and_not_a_past_one(clock, ann, as_ann):
    past = play_on(start(ann, "traditional"))
    as_ann.get("/?mode=rush")
    clock.shift(timedelta(minutes=1))
    elsewhere = start(ann, "classic", roll=True)
    as_ann.get(url(past))
    assert opened_by_play(as_ann) == elsewhere


@pytest.mark.parametrize("value", ["", "x", "rush.nan", "rush.1e99", f"{'0' * 32}.1", "é.1"])
def test_a_spoiled_cookie_is_ignored(as_ann, value):
    as_ann.cookies["yacht_board"] = value
    assert opened_by_play(as_ann) == "traditional"
