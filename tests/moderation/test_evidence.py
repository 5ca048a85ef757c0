from datetime import date, timedelta
from io import StringIO
from math import exp, log
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import connection

from games.accounts.merge import merge_into_account
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Evidence, Game, Move, PlayerEvidence, Removal, Unweighed
from games.moderation import evidence, removals
from games.moderation import services as moderation_services
from games.solver import foresight
from tests.factories import abandon, everything_stored, finished, start
from tests.reference import REFERENCE, line_of

pytestmark = pytest.mark.usefixtures("clock")
HONEST, REHEARSED, _ = REFERENCE["foresight"]["games"]


def evidence_of(user):
    row = PlayerEvidence.objects.filter(player__user=user).first()
    return row and (row.games, pytest.approx(exp(row.strength)))


def as_before_the_upgrade():
    Unweighed.objects.bulk_create(Unweighed(game_id=row.pk) for row in Evidence.objects.all())
    Evidence.objects.all().delete()
    PlayerEvidence.objects.all().delete()


def test_only_a_finished_first_attempt_is_weighed(ann, bob):
    game = finished(ann, "daily", line_of(REHEARSED))
    finished(ann, "daily"), finished(ann), abandon(start(bob, "daily"))
    assert Evidence.objects.get().game == game
    assert evidence.of_game(Game.objects.get(pk=game.pk)) == (
        pytest.approx(4251.33543),
        [evidence.Reason.REROLLS],
    )
    assert evidence_of(ann) == (1, 4251.33543)


@pytest.mark.django_db(transaction=True)
def test_it_is_worked_out_before_the_write_lock_is_taken(ann):
    locked, weigh = [], foresight.weigh

    def watched(*arguments):
        locked.append(connection.in_atomic_block)
        return weigh(*arguments)

    with patch.object(moderation_services, "weigh", watched):
        finished(ann, "daily")
    assert locked == [False]


def test_a_players_evidence_covers_their_latest_ranked_first_attempts(clock, ann, reviewer):
    with patch.object(evidence, "WINDOW", 2):
        finished(ann, "daily", line_of(REHEARSED))
        finished(ann, "daily", day=date(2026, 3, 14))  # from the archive, so unranked
        assert evidence_of(ann) == (1, 4251.33543)
        later = []
        for _ in range(2):
            clock.shift(timedelta(days=1))
            later.append(finished(ann, "daily"))
        first, second = (
            foresight.Logs(*row[1:5])
            for row in Evidence.objects.filter(game__in=later).values_list()
        )
        due = sum(exp(a) * exp(b) for a, b in zip(first, second, strict=True)) / 4
        assert evidence_of(ann) == (2, due)

        removals.remove_result(later[0], reviewer, "A test")
        assert PlayerEvidence.objects.get().strength > log(10)
        removals.undo(Removal.objects.get(), reviewer, "A test")
        assert evidence_of(ann) == (2, due)


def test_a_sign_in_brings_a_guests_evidence(ann, guest):
    finished(guest, "daily", line_of(REHEARSED))
    merge_into_account(ann, guest.guest_key)
    assert evidence_of(ann) == (1, 4251.33543)
    assert not run_audit().faults


def test_a_first_attempt_that_a_sign_in_makes_a_replay_has_no_evidence(ann, guest):
    finished(ann, "daily", line_of(HONEST))
    game = finished(guest, "daily", line_of(REHEARSED))
    merge_into_account(ann, guest.guest_key)
    assert evidence.of_game(Game.objects.get(pk=game.pk)) is None
    assert evidence_of(ann) == (1, HONEST["evidence"])
    assert not run_audit().faults


def test_a_replay_that_repair_makes_the_first_attempt_is_weighed(ann):
    first = abandon(start(ann, "daily"))
    finished(ann, "daily", line_of(REHEARSED))
    first.delete()
    run_audit(repair=True)
    assert evidence_of(ann) == (1, 4251.33543)
    assert not run_audit().faults


def test_older_games_audit_clean_before_during_and_after_their_weighing(ann, bob):
    finished(ann, "daily", line_of(REHEARSED)), finished(bob, "daily")
    whole = everything_stored()
    as_before_the_upgrade()
    assert not run_audit().faults
    [chore] = chores.waiting()
    next(chore.steps())  # and then it is killed
    assert (Evidence.objects.count(), run_audit().faults) == (1, [])
    call_command("chores", stdout=(printed := StringIO()))
    assert printed.getvalue() == "Games weighed for evidence: 1.\n"
    assert (everything_stored(), chores.waiting()) == (whole, [])


@pytest.mark.parametrize("rival", ["another instance", "a deletion", "a sign-in"])
def test_weighing_an_older_game_may_be_overtaken(ann, guest, rival):
    finished(guest, "daily", line_of(REHEARSED))
    as_before_the_upgrade()
    overtake = {
        "another instance": lambda: list(moderation_services.fill_evidence()),
        "a deletion": lambda: Game.objects.get().player.delete(),
        "a sign-in": lambda: merge_into_account(ann, guest.guest_key),
    }
    rivals, weigh = [overtake[rival]], foresight.weigh

    def overtaken(*arguments):
        if rivals:
            rivals.pop()()
        return weigh(*arguments)

    with patch.object(moderation_services, "weigh", overtaken):
        list(moderation_services.fill_evidence())
    assert Evidence.objects.count() == PlayerEvidence.objects.count() == Game.objects.count()
    assert not run_audit().faults


def test_a_damaged_game_does_not_stop_the_weighing(ann, bob):
    sound, damaged = finished(ann, "daily"), finished(bob, "daily")
    as_before_the_upgrade()
    Move.objects.filter(game=damaged, sequence=3).delete()
    call_command("chores")
    assert (Evidence.objects.get().game, chores.waiting()) == (sound, [])


def test_chores_stop_once_the_site_that_started_them_has_gone(ann, bob):
    finished(ann, "daily"), finished(bob, "daily")
    as_before_the_upgrade()
    call_command("chores", "--parent=-1")
    assert Unweighed.objects.count() == 1
