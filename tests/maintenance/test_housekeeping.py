import re
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import authenticate
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client

from games.accounts.merge import merge_into_account
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.lib import time
from games.maintenance.demo import has_real_players
from games.models import Challenge, Club, DailyBoard, Game, Identity, Player, User
from games.rules import MODES
from games.web import visitors
from tests.clubs.helpers import roster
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


def demo(*arguments):
    call_command("demo", *arguments, "--noinput", stdout=(printed := StringIO()))
    return printed.getvalue()


def link_in(printed):
    return re.search(r"/continue/\S+", printed)[0]


def test_the_improving_player_opens_by_a_link_and_takes_nobodys_games(guest, as_guest, capsys):
    own = finished(guest)
    link = link_in(demo("--players=1", "--games=1", "--year=2"))
    assert capsys.readouterr().err == "", "a pipe gets no progress bar"
    assert as_guest.post(link).url == "/accounts/guest-games/?next=/stats/"
    assert as_guest.get("/stats/").context["user"].username == "Demo 002"
    assert Client().post(link).status_code == 404
    assert Client().post(link_in(demo("--link"))).url == "/stats/"
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert "Kept" not in demo("--remove")
    assert (User.objects.count(), list(Game.objects.of(guest))) == (0, [own])
    with pytest.raises(CommandError, match="nobody to link to"):
        demo("--link")


def test_the_demo_prints_no_link_where_only_the_provider_signs_people_in(db, settings):
    settings.PASSWORDS = False
    assert "No link can sign in" in demo("--players=1", "--games=1", "--year=1")


@pytest.mark.parametrize("use", ["played", "brought games", "made staff"])
def test_removing_the_demo_keeps_an_account_that_someone_uses(guest, use):
    finished(guest)
    demo("--players=3", "--games=1")
    User.objects.filter(username__in=["Demo 001", "Demo 002"]).update(is_active=True)
    used = User.objects.get(username="Demo 002")
    if use == "played":
        finished(used)
    elif use == "brought games":
        merge_into_account(used, guest.guest_key)
    else:
        User.objects.filter(pk=used.pk).update(is_staff=True)
    games = set(used.player.games.all())
    assert "with their games: 2.\nKept Demo 002" in demo("--remove")
    assert (list(User.objects.all()), set(used.player.games.all())) == ([used], games)
    call_command("audit")


def test_removing_the_demo_leaves_its_club_to_players_with_challenges_in_it(ann):
    demo("--players=2", "--games=1")
    club = clubs.join(Identity(ann.pk), Club.objects.get().invite)
    made = challenges.on_fresh_dice(Identity(ann.pk), MODES["classic"], club=club)
    assert "Kept Demo club" in demo("--remove")
    assert (roster(club), list(club.challenges.all())) == (["Ann*"], [made])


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
    assert not has_real_players()  # so `demo` asks nothing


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
