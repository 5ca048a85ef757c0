from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import authenticate
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command

from games.lib import time
from games.models import Challenge, DailyBoard, Game, Player, User
from games.web import visitors
from tests.factories import finished, start
from tests.visitor import PASSWORD

SMALL = ("--players=3", "--games=8", "--days=4")


@pytest.mark.slow
def test_demo_games_are_legal_and_leave_without_a_trace(clock, ann):
    own = finished(ann)
    for _ in range(2):
        call_command("demo", *SMALL, "--noinput")
    call_command("audit")
    assert Game.objects.count() == 49
    assert not Game.objects.filter(last_move_at__gt=time.now()).exists()
    names = User.objects.filter(player__is_demo=True).values_list("username", flat=True)
    assert sorted(names) == [f"Demo 00{number}" for number in range(1, 7)]
    assert [each.entries.count() for each in Challenge.objects.all()] == [2, 2]
    call_command("demo", "--remove")
    assert not Challenge.objects.exists()
    assert (list(User.objects.all()), list(Game.objects.all())) == ([ann], [own])
    assert not DailyBoard.objects.exists()


@pytest.mark.slow
def test_a_demo_player_improves_over_a_year(clock, db):
    call_command("demo", "--players=1", "--games=1", "--year=60")
    games = Game.objects.filter(player__user__username="Demo 002", review__isnull=False)
    played = list(games.order_by("started_at").values_list("started_at", "review__cost"))
    assert played[-1][0] - played[0][0] > timedelta(days=300)
    first, last = (sum(cost for _, cost in run) for run in (played[:15], played[-15:]))
    assert last < first


def test_nobody_can_sign_in_as_a_demo_player(db):
    call_command("demo", "--players=1", "--games=1")
    user = User.objects.get()
    assert not user.has_usable_password()
    user.set_password(PASSWORD)
    user.save()
    assert authenticate(username=user.username, password=PASSWORD) is None


def test_demo_asks_first_where_there_are_real_players(ann, monkeypatch):
    monkeypatch.setattr("sys.stdin", StringIO("\n Yes \n"))
    with pytest.raises(CommandError, match="Nothing was added"):
        call_command("demo", *SMALL)
    assert not Player.objects.exists()
    call_command("demo", *SMALL)
    assert Player.objects.count() == 3


def test_the_first_admin_can_sign_in_however_the_name_is_typed(db, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", "--noinput", "--username=Zoë", "--email=zoe@example.org")
    assert authenticate(username="ZOË", password=PASSWORD).is_superuser


def test_cleanup_clears_old_sessions_and_guests_past_their_year(
    clock, ann, as_ann, guest, as_guest
):
    kept = {start(ann), start(guest)}
    finished(visitors.guest_with_cookie("gone"))
    clock.shift(timedelta(days=1))
    as_guest.get("/rules/")
    clock.shift(timedelta(days=365))
    call_command("cleanup")
    assert set(Game.objects.all()) == kept
    assert not Session.objects.exists()
