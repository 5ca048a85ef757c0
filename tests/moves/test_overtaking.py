"""One request lands between another's read and its write."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from unittest.mock import patch

import pytest
from django.db import connection

from games import moves
from games.accounts import deletion
from games.core.games import owned_snapshot
from games.core.log import state_of
from games.lib import sql, time
from games.maintenance.audit import audit_games
from games.models import Game, Identity, Move, User
from games.rules import MODES, Action, Kind, Refusal, Status
from games.rules.errors import TimeUp
from tests.factories import UserFactory, everything_stored, identity, play_on, start
from tests.pages import text

HOLD = Action(Kind.HOLD, step=1, held=(0, 3))
PAUSE, RESUME = Action(Kind.PAUSE), Action(Kind.RESUME)


@pytest.mark.parametrize("hold_lands_first", [True, False])
@pytest.mark.parametrize(("mode", "other"), [("rush", PAUSE), ("classic", Action(Kind.HINT))])
def test_a_hold_and_a_pause_or_hint_both_stand(clock, ann, mode, other, hold_lands_first):
    uuid = start(ann, mode, roll=True).uuid
    reads = [owned_snapshot(identity(ann), uuid) for _ in "12"]
    actions = [HOLD, other] if hold_lands_first else [other, HOLD]
    for (game, log, _), action in zip(reads, actions, strict=True):
        moves.act(game, action, log=log)
    state = state_of(Game.objects.get())
    assert (state.held, state.paused or state.coached) == ((0, 3), True)


@pytest.mark.parametrize("kind", [Kind.PAUSE, Kind.BANK, Kind.ROLL, Kind.ABANDON])
@pytest.mark.parametrize("stalled", ["update", "insert"])
def test_a_write_that_stalls_past_the_deadline_leaves_the_game_finished(clock, ann, kind, stalled):
    game = start(ann, "rush", roll=True)
    clock.shift(timedelta(seconds=59))
    stored, write = everything_stored(), getattr(sql, stalled)

    def slowly(*args, **kwargs):
        clock.shift(timedelta(seconds=2))
        return write(*args, **kwargs)

    with patch.object(sql, stalled, slowly), pytest.raises(TimeUp):
        moves.act(game, Action(kind))
    assert everything_stored() == stored
    assert game.status(time.now()) is Status.FINISHED


def test_a_read_that_stalls_past_the_deadline_does_not_show_a_paused_game_finished(
    clock, ann, as_ann
):
    game, read = start(ann, "rush", roll=True), sql.get_with
    clock.shift(timedelta(seconds=59))

    def slowly(model, *args):
        found = read(model, *args)
        if model is Game:
            moves.act(game, PAUSE)
            clock.shift(timedelta(seconds=2))
        return found

    with patch.object(sql, "get_with", slowly):
        record = as_ann.get(f"{game.get_absolute_url()}record.json").json()
    assert (record["status"], record["seed"]) == ("playing", None)


def test_an_account_is_deleted_while_it_plays(transactional_db):
    def keep_playing(who, moving):
        with suppress(Refusal, Game.DoesNotExist):
            for _ in range(100):
                game = play_on(moves.start(who, MODES["daily"]), turns=1)
                moving.set()
                play_on(game)
        connection.close()

    for _ in range(8):
        user, moving = UserFactory(), threading.Event()
        with ThreadPoolExecutor(1) as pool:
            playing = pool.submit(keep_playing, Identity(user.pk), moving)
            assert moving.wait(60)
            deletion.delete_account(user)
            playing.result()
        assert [model.objects.count() for model in (User, Game, Move)] == [0, 0, 0]


@pytest.mark.parametrize("fields", [{}, {"confirm": 1}, {"date": "2026-03-02", "confirm": 1}])
def test_a_daily_replaces_only_one_of_its_own_date(clock, ann, as_ann, fields):
    start(ann, "daily", roll=True)
    old, stored = start(ann, "daily", day=date(2026, 3, 1), roll=True), everything_stored()
    response = as_ann.post("/games/", {"mode": "daily", "replace": old.uuid, **fields})
    assert response.status_code == 422
    assert "The game you’re replacing is from another mode or day." in text(response)
    assert everything_stored() == stored


def test_a_full_log_takes_only_what_ends_the_game(clock, ann, monkeypatch):
    monkeypatch.setattr(moves, "LOG_LIMIT", 5)
    game = start(ann, "rush", roll=True)
    for action in (Action(Kind.BANK), PAUSE, RESUME, PAUSE, RESUME):
        moves.act(game, action)
    for action in (PAUSE, Action(Kind.ROLL)):
        with pytest.raises(moves.LogFull, match="You keep your points"):
            moves.act(game, action)
    clock.shift(timedelta(seconds=60))
    assert (game.status(time.now()), game.score) == (Status.FINISHED, 18)
    assert list(audit_games(Game.objects.all())) == [[]]
