"""A guest signs in from one tab while another makes a game's last move."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count

import pytest
from django.db import connection, transaction

from games import moves
from games.accounts.merge import merge_into_account
from games.daily.audit import audit_leaderboards
from games.maintenance.audit import audit_games
from games.models import Game, Identity, Player, Standing
from games.rules import Status
from tests.factories import UserFactory, abandon, play_on, start
from tests.strategies import ROLL, score


def interrupt(work, rival, *, at):
    """Runs `rival` on another connection, just before statement `at` of `work`.

    False if `work` has fewer statements, in which case `rival` runs after it.
    """
    statements, started = count(), []

    def run_rival():
        try:
            rival()
        finally:
            connection.close()

    def before_each(execute, *statement):
        # Nothing can write inside a SQLite transaction, so it counts as one statement.
        is_gap = connection.vendor != "sqlite" or not connection.in_atomic_block
        if is_gap and next(statements) == at:
            started.append(pool.submit(run_rival))
            wait(started, timeout=0.2)  # by then it has ended, or is waiting for a lock
        return execute(*statement)

    with ThreadPoolExecutor(1) as pool:
        with connection.execute_wrapper(before_each):
            work()
        (started[0] if started else pool.submit(run_rival)).result()
    return bool(started)


@transaction.atomic
def one_move_from_the_end(guest, mode):
    game = play_on(start(guest, mode), turns=12)
    moves.act(game, ROLL)
    return game


@pytest.mark.parametrize("interrupted", ["move", "sign-in"])
@pytest.mark.parametrize(("mode", "tried"), [("classic", False), ("daily", False), ("daily", True)])
@pytest.mark.slow
def test_the_account_gets_the_whole_game(transactional_db, clock, mode, tried, interrupted):
    for statement in count():
        user, guest = UserFactory(), Identity(guest_key=f"guest {statement}")
        if tried:
            abandon(start(user, mode))
        game = one_move_from_the_end(guest, mode)
        move = partial(moves.act, game, score(game.mode_rules.categories[-1].key))
        sign_in = partial(merge_into_account, user, guest.guest_key)
        work, rival = (move, sign_in) if interrupted == "move" else (sign_in, move)

        raced = interrupt(work, rival, at=statement)

        stored = Game.objects.select_related("review").get(pk=game.pk)
        assert Player.objects.get().user == stored.player.user == user
        assert (stored.logged_status, stored.moves.count()) == (Status.FINISHED, 26)
        assert (stored.is_replay, stored.review.cost > 0) == (tried, True)
        standing = (None, stored.score, 2) if tried else (stored.score, stored.score, 1)
        standings = Standing.objects.values_list("first_score", "best_score", "tries")
        assert list(standings) == ([standing] if mode == "daily" else [])
        assert not any(audit_games(Game.objects.all()))
        assert not list(audit_leaderboards(None, False, list))
        if not raced:
            break
        user.delete()
    assert statement > 0
