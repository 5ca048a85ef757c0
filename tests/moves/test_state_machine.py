"""Legal and illegal actions, thrown at the service in any order."""

from datetime import timedelta

import pytest
import time_machine
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from games import moves, rules
from games.core.log import state_of
from games.lib import time
from games.maintenance.audit import audit_games
from games.models import Game, Identity
from games.rules import CLASSIC, MODES, TRADITIONAL, Action, Kind, Refusal, Status
from tests.factories import everything_stored, start
from tests.strategies import NOON, in_order

KEYS = sorted({each.key for each in CLASSIC.categories + TRADITIONAL.categories} | {"", "bonus"})


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
def test_the_log_always_equals_the_stored_game_and_a_refusal_changes_nothing(db, mode):
    outcomes = set()

    class Table(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint, self.played = transaction.savepoint(), 0
            self.travel = time_machine.travel(NOON, tick=False)
            self.clock = self.travel.start()

        def teardown(self):
            self.travel.stop()
            transaction.savepoint_rollback(self.savepoint)

        @initialize(seed=st.integers(0, 999))
        def sit_down(self, seed):
            self.game = start(Identity(guest_key="guest"), mode, seed=str(seed))
            self.expected, self.audited = self.game.opening_state(), None

        @rule(
            kind=st.sampled_from([kind for kind in Kind if kind is not Kind.ABANDON]),
            step_error=st.sampled_from([0, 0, 0, 0, -1, 1]),
            held=st.lists(st.sampled_from([0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 9]), max_size=6),
            category=st.sampled_from(KEYS),
            confirmed=st.booleans(),
        )
        def anything(self, kind, step_error, held, category, confirmed):
            step = self.expected.step + step_error
            self.attempt(Action(kind, step, tuple(held), category, confirmed))

        @rule(count=st.integers(1, 12))
        def legal_moves(self, count):
            for _ in range(count):
                if self.expected.status(time.now()) is Status.PLAYING and not self.expected.paused:
                    self.expected = moves.act(self.game, in_order(self.expected))
                    self.played += 1

        @rule(chance=st.integers(0, 15))
        def maybe_abandon(self, chance):
            if chance == 7:
                self.attempt(Action(Kind.ABANDON))

        @rule(seconds=st.integers(0, 25))
        def wait(self, seconds):
            self.clock.shift(timedelta(seconds=seconds))

        def attempt(self, action):
            before = everything_stored()
            try:
                moves.act(self.game, action)
            except Refusal:
                outcomes.add("refused")
                assert everything_stored() == before
            else:
                outcomes.add("played")
                self.played += 1
                self.expected, _ = rules.play(self.expected, action, time.now())

        @invariant()
        def the_log_is_the_game(self):
            stored = Game.objects.get()
            assert state_of(stored) == self.expected
            assert stored.status(time.now()) == self.expected.status(time.now())
            # Most steps are refusals, which `attempt` shows to leave nothing new to audit.
            if self.audited != (self.played, time.now()):
                assert list(audit_games(Game.objects.all())) == [[]]
                self.audited = (self.played, time.now())
            outcomes.add(stored.status(time.now()))

    run_state_machine_as_test(Table, settings=settings(max_examples=12, stateful_step_count=30))
    assert {"refused", "played", Status.FINISHED} <= outcomes
