"""The stored week and month totals follow the standings, whatever changes those."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from games.accounts import deletion
from games.accounts import services as account_services
from games.accounts.merge import merge_into_account
from games.daily import services as daily_services
from games.daily.audit import audit_leaderboards
from games.models import PeriodTotal, Player, Removal, Standing
from games.moderation import removals
from games.rules import daily
from tests.factories import abandon, finished, start
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")


def stored():
    return set(PeriodTotal.objects.values_list("period", "player__user", "total", "shown"))


def both(user, total, shown=True):
    return {(key, user and user.pk, total, shown) for key in ("2026-W52", "2026-12")}


def test_only_a_finished_first_attempt_adds_to_a_total(ann, bob):
    first = finished(ann, "daily")
    assert finished(ann, "daily", best).score > first.score
    abandon(start(bob, "daily"))
    finished(bob, "daily")
    assert stored() == both(ann, first.score)


def test_totals_follow_a_sign_in_a_removal_a_hiding_and_opting_out(ann, guest, reviewer):
    game = finished(guest, "daily")
    assert stored() == both(None, game.score, shown=False)
    merge_into_account(ann, guest.guest_key)
    assert stored() == both(ann, game.score)
    game.refresh_from_db()
    for remove, subject, left in [
        (removals.remove_result, game, set()),
        (removals.hide_player, game.player, both(ann, game.score, shown=False)),
    ]:
        remove(subject, reviewer, "A test")
        assert stored() == left
        removals.undo(Removal.objects.in_force().get(), reviewer, "A test")
        assert stored() == both(ann, game.score)
    account_services.set_listed(ann, False)
    assert stored() == both(ann, game.score, shown=False)
    deletion.delete_account(ann)
    assert stored() == set()


@pytest.mark.parametrize(
    "damage",
    [
        lambda week: week.update(total=1),
        lambda week: week.update(shown=False),
        lambda week: week.delete(),
        lambda week: PeriodTotal.objects.create(
            player=Player.objects.create(guest_key="idle"), period="2026-W52", total=9, shown=True
        ),
    ],
)
def test_the_audit_finds_and_repairs_a_wrong_total(ann, damage):
    game = finished(ann, "daily")
    damage(PeriodTotal.objects.filter(period="2026-W52"))
    for repair in (False, True):
        [fault] = audit_leaderboards(None, repair, list)
        assert fault[1:] == ("the total for 2026-W52 differs from their standings.", repair)
    assert stored() == both(ann, game.score)


def test_the_migration_adds_up_the_standings_already_stored(ann, bob):
    for user, shown in ((ann, True), (bob, False)):
        player = Player.objects.create(user=user)
        Standing.objects.bulk_create(
            Standing(
                player=player,
                date=daily.FIRST_DAY + timedelta(days=age),
                shown=shown,
                first_score=age * 37 % 300 if age % 9 else None,
                tries=1,
            )
            for age in range(375)
        )
    [fill] = import_module("games.migrations.0005_fill_period_totals").Migration.operations
    fill.code(apps, None)
    assert ("2026-W01", ann.pk, 37 + 74 + 111, True) in stored()
    for player in Player.objects.all():
        assert daily_services.stored_totals(player.pk) == daily_services.expected_totals(player.pk)
