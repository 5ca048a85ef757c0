"""Clubs under `audit`, `demo`, a move between databases, and the admin."""

import pytest
from django.core.management import call_command

from games.clubs import services as clubs
from games.lib import time
from games.maintenance.audit import run_audit
from games.models import Club, Identity, Membership, Player, SetAside, User
from tests.clubs.helpers import club_of, roster, scored
from tests.factories import UserFactory, everything_stored
from tests.pages import text

pytestmark = pytest.mark.usefixtures("clock", "db")


def test_audit_finds_and_repairs_a_club_without_a_host_or_members(ann, bob, guest):
    sound, hostless, empty, mixed = (club_of(ann, bob, name=name) for name in "abcd")
    hostless.memberships.filter(is_host=True).delete()
    empty.memberships.all().delete()
    player = Player.objects.create(**guest.lookup())
    Membership.objects.create(club=mixed, player=player, joined_at=time.now())
    assert {str(fault) for fault in run_audit().faults} == {
        f"Club {hostless.uuid}: it has no host.",
        f"Club {empty.uuid}: it has no members.",
        f"Club {mixed.uuid}: a guest is among its members.",
    }
    assert run_audit(repair=True).repaired == 3
    assert run_audit().faults == []
    assert [roster(club) for club in Club.objects.order_by("pk")] == [
        roster(sound),
        ["Bob*"],
        ["Ann*", "Bob"],
    ]


def test_demo_makes_one_club_and_takes_only_that_away(ann, capsys):
    own = club_of(ann, name="Demo club")
    for _ in range(2):
        call_command("demo", "--players=2", "--games=1", "--noinput", verbosity=0)
    theirs = Club.objects.exclude(pk=own.pk).get()
    assert theirs.invite_path in capsys.readouterr().out
    clubs.join(Identity(ann.pk), theirs.invite)
    assert roster(theirs) == ["Demo 001*", "Demo 002", "Ann"]
    assert run_audit().faults == []
    call_command("demo", "--remove")
    assert list(Club.objects.all()) == [own]


def test_clubs_come_through_a_dump_and_a_load(ann, bob, tmp_path):
    club, dump = club_of(ann, bob), tmp_path / "yacht.jsonl"
    scored(bob, {time.today(): 200})
    clubs.set_aside(Identity(ann.pk), club, "Bob", time.today(), "Rehearsed")
    before = everything_stored()
    call_command("dumpdata", "games", "--natural-foreign", "--format=jsonl", output=dump)
    Club.objects.all().delete()
    User.objects.all().delete()
    assert not SetAside.objects.exists()
    call_command("loaddata", dump)
    assert everything_stored() == before


def test_an_admin_finds_and_deletes_clubs_without_seeing_an_invite(ann, bob, client_of, reviewer):
    family, office = club_of(ann, bob), club_of(ann, name="Équipe")
    admin, here = client_of(UserFactory(is_staff=True, is_superuser=True)), "/admin/games/club/"
    for query, found in (("équ", [office]), ("BOB", [family]), ("ann", [office, family])):
        assert list(admin.get(here, {"q": query}).context["cl"].result_list) == found
    assert not admin.get(here, {"q": family.invite}).context["cl"].result_list
    assert admin.get(here, {"invite__startswith": family.invite[0]}).status_code == 400
    paths = [here, *(f"{here}{family.pk}/{each}/" for each in ("change", "delete", "history"))]
    for path in paths:
        page = admin.get(path)
        assert ("Family" in page.text, family.invite in page.text) == (True, False)
        assert client_of(reviewer).get(path).status_code == 403
    assert "Ann, Bob" in text(admin.get(paths[1]))
    admin.post(paths[2], {"post": "yes"})
    admin.post(here, {"action": "delete_selected", "_selected_action": office.pk, "post": "yes"})
    assert not Club.objects.exists()
