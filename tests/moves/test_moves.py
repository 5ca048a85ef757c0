import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from unittest.mock import patch

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from games import moves
from games.core.log import state_of
from games.models import Game, Identity, Move, Review
from games.rules import MODES, Action, Kind, StaleStep, Status
from games.solver.par import perfect_game
from tests.factories import finished, play_on, start
from tests.reference import REFERENCE
from tests.strategies import ROLL, following


def at_once(count, work):
    barrier = threading.Barrier(count)

    def run(_):
        barrier.wait()
        try:
            return work()
        except StaleStep:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_sixteen_identical_moves_make_one(transactional_db, ann):
    game = start(ann, roll=True)
    results = at_once(16, lambda: moves.act(Game.objects.get(), Action(Kind.ROLL, step=1)))
    assert sum(result is not None for result in results) == 1
    assert game.moves.count() == 2


def test_tabs_racing_to_start_get_one_game_and_one_roll(transactional_db):
    who = Identity(guest_key="guest")
    games = at_once(8, lambda: moves.start(who, MODES["daily"], roll=True))
    assert len({game.pk for game in games}) == Game.objects.count() == Move.objects.count() == 1


def test_a_move_on_an_outdated_copy_of_the_game_is_still_stored_whole(ann):
    outdated = start(ann, roll=True)
    play_on(Game.objects.get(), turns=3)
    state = moves.act(outdated, ROLL)
    assert state_of(Game.objects.get()) == state
    assert Game.objects.get().log_length == 7


def test_a_hold_that_lost_to_a_roll_is_not_kept(ann):
    game = start(ann, roll=True)
    moves.act(Game.objects.get(), ROLL)
    with pytest.raises(StaleStep):
        moves.act(game, Action(Kind.HOLD, step=1, held=(3,)))
    assert state_of(Game.objects.get()).held == ()


def test_each_mode_and_daily_date_keeps_its_own_game_waiting(clock, ann):
    def start_them_all():
        return [start(ann, mode) for mode in MODES] + [start(ann, "daily", day=date(2026, 3, 1))]

    first = start_them_all()
    assert start_them_all() == first
    assert len(set(first)) == 6


def test_every_rush_starts_at_sixty(clock, ann):
    first = start(ann, "rush")
    clock.shift(timedelta(seconds=61))
    second = start(ann, "rush")
    assert second != first
    assert second.deadline - second.started_at == timedelta(seconds=60)


def test_each_game_draws_its_own_secret_seed(ann, bob):
    seeds = {moves.start(Identity(user.pk), MODES["classic"]).seed for user in (ann, bob)}
    assert [len(bytes.fromhex(seed)) for seed in seeds] == [32, 32]


@pytest.mark.parametrize(("day", "marks"), REFERENCE["daily"].items())
def test_the_perfect_line_scores_exactly_perfect(clock, ann, day, marks):
    day = date.fromisoformat(day)
    assert finished(ann, "daily", following(perfect_game(day)), day=day).score == marks["perfect"]


def test_a_games_last_move_and_its_review_are_stored_together_or_not_at_all(ann):
    failing = patch("games.moves.store_review", side_effect=OperationalError)
    with failing, pytest.raises(OperationalError):
        finished(ann)
    game = Game.objects.get()
    assert (game.logged_status, game.moves.count()) == (Status.PLAYING, 25)
    assert play_on(game).review == Review.objects.get()


def test_a_logged_move_cannot_be_saved_again(ann):
    with pytest.raises(TypeError, match="insert-only"):
        start(ann, roll=True).moves.get().save()


@pytest.mark.parametrize(
    "change",
    [
        {"sequence": 0, "category": "twos"},
        {},
        {"category": "twos", "roll": 4},
        {"category": "twos", "points": None},
        {"kind": "undo"},
    ],
)
def test_constraints_back_up_the_rules(ann, change):
    commit = play_on(start(ann), turns=1).moves.filter(kind="score").values().get()
    legal = commit | {"id": None, "sequence": 2}
    with pytest.raises(IntegrityError), transaction.atomic():
        Move.objects.create(**legal | change)
    assert Move.objects.create(**legal | {"category": "twos"})
