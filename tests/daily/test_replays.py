"""A replay's start and end hold the write lock, so their work must not grow with earlier ones."""

from copy import copy
from uuid import uuid4

import pytest
from django.db import connection

from games.daily import services as daily_services
from games.daily.audit import audit_leaderboards
from games.models import Game, Standing
from tests.factories import finished, play_on, start


def steps_of(work):
    """Instructions that SQLite ran, which unlike time are the same in every run."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(None), 1)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's instructions")
def test_a_replay_takes_the_same_work_after_five_hundred_others(clock, ann):
    def replay():
        play_on(start(ann, "daily", replacing=start(ann, "daily")))

    finished(ann, "daily")
    original = finished(ann, "daily")
    few = steps_of(replay)
    copies = [copy(original) for _ in range(500)]
    for game in copies:
        game.pk, game.uuid = None, uuid4()
    Game.objects.bulk_create(copies)
    daily_services.refresh_standing(original.player_id, original.date)
    assert steps_of(replay) < few + 500
    assert Standing.objects.get().tries == 506
    assert list(audit_leaderboards(None, False, list)) == []
