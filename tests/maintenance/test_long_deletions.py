"""What is too large for one transaction is gone at once, and then deleted in steps."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client

from games.accounts import deletion
from games.accounts import services as accounts
from games.accounts.merge import merge
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.history.services import share
from games.lib import time
from games.maintenance import chores
from games.maintenance.audit import run_audit
from games.models import Challenge, Club, Game, Identity, PeriodTotal, Player, Standing
from games.rules import MODES
from games.web.visitors import guest_with_cookie
from tests.clubs.helpers import club_of, roster
from tests.factories import UserFactory, finished, identity, play_on, start
from tests.pages import text
from tests.visitor import PASSWORD

DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr("games.accounts.deletion.GAMES_A_STEP", 1)
    monkeypatch.setattr("games.core.deleting.CHALLENGES_A_STEP", 1)
    monkeypatch.setattr("games.web.sessions.SESSIONS_A_STEP", 1)


def finish_with_a_kill_after_each_step():
    """Returns how many steps it took. The site must audit clean before and after each."""
    steps = 0
    assert run_audit().faults == []
    while waiting := chores.waiting():
        next(waiting[0].steps())
        steps += 1
        assert run_audit().faults == []
    return steps


def test_a_large_account_is_gone_at_once_and_its_games_follow(clock, ann, bob, as_ann, client_of):
    link = share(finished(ann)).get_absolute_url()
    for _ in range(2):
        clock.shift(DAY)
        finished(ann, "daily")
        clock.shift(timedelta(minutes=1))
        finished(ann, "daily")
    club, elsewhere, as_bob = club_of(ann, bob), client_of(ann), client_of(bob)
    made = challenges.on_fresh_dice(identity(ann), MODES["classic"])
    play_on(challenges.enter(identity(ann), made))
    bobs = challenges.enter(identity(bob), made)
    pages = [f"/daily/{time.today()}/", made.get_absolute_url(), club.get_absolute_url()]
    assert all("Ann" in text(as_bob.get(page)) for page in pages)

    as_ann.post("/accounts/delete/", {"password": PASSWORD})
    assert Game.objects.count() == 7
    assert not any("Ann" in text(as_bob.get(page)) for page in pages)
    assert not any(rows.objects.filter(shown=True).exists() for rows in (Standing, PeriodTotal))
    assert (list(made.entries.all()), roster(club)) == ([bobs], ["Bob*"])
    assert Client().get(link).status_code == 404
    assert elsewhere.get("/accounts/").url.startswith("/accounts/login/")
    accounts.create(UserFactory.build(username="Ann"))

    assert finish_with_a_kill_after_each_step() == 6
    assert (list(Game.objects.all()), Player.objects.filter(user=None).count()) == ([bobs], 0)


def test_the_cleanup_takes_large_guests_and_many_sessions_whole(clock, guest, ann, client_of):
    start(guest), start(guest, "daily"), start(guest, "traditional")
    client_of(ann), client_of(ann)
    clock.shift(367 * DAY)
    call_command("cleanup")
    assert (Player.objects.count(), Session.objects.count(), chores.waiting()) == (0, 0, [])


def test_a_worker_finishes_a_deletion_though_the_days_cleanup_is_done(ann):
    chores.clean_up_if_due()
    start(ann), start(ann, "daily")
    deletion.delete_account(ann)
    assert Game.objects.exists()
    chores.clean_up_if_due()
    assert not Player.objects.exists()


@pytest.mark.parametrize("way", ["deleted", "left", "its last account deleted"])
def test_a_club_with_many_challenges_is_gone_at_once_and_they_follow(ann, bob, client_of, way):
    club, who = club_of(ann, bob), identity(ann)
    made = [challenges.on_fresh_dice(who, MODES["classic"], club=club) for _ in range(3)]
    entries = {challenges.enter(identity(bob), each) for each in made}
    if way == "deleted":
        clubs.delete_as_host(who, club)
    else:
        clubs.leave(Identity(bob.pk), club)
        clubs.leave(who, club) if way == "left" else deletion.delete_account(ann)
    pages = [club.get_absolute_url(), club.invite_path, made[-1].get_absolute_url()]
    assert [client_of(bob).get(page).status_code for page in pages] == [404] * 3
    admin = client_of(UserFactory(is_staff=True, is_superuser=True))
    assert club.name not in text(admin.get("/admin/games/club/"))

    assert finish_with_a_kill_after_each_step() == 2
    assert (Club.objects.count(), Challenge.objects.count()) == (0, 0)
    assert set(Game.objects.all()) == entries


@pytest.mark.parametrize("into", ["an account", "a guest"])
def test_a_merge_makes_no_more_queries_for_more_days(
    clock, db, django_assert_max_num_queries, into
):
    def queries_for(days):
        owner = UserFactory() if into == "an account" else guest_with_cookie(f"into {days}")
        player, guest = start(owner).player, guest_with_cookie(f"from {days}")
        for _ in range(days):
            clock.shift(DAY)
            finished(guest, "daily")
        with django_assert_max_num_queries(100) as made:
            merge(guest.guest_key, into=player)
        assert run_audit().faults == []
        return len(made)

    assert queries_for(3) == queries_for(5)
