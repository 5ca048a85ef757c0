"""The list of new names, and the names that are reserved."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from games.accounts import services as accounts
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.lib.names import is_reserved
from games.models import Challenge, Club, Game, User
from games.models.player import NameRefused
from games.moderation import new_names
from games.rules import MODES
from tests.accounts.test_accounts import sign_up
from tests.accounts.test_names import rename, signed_in_as
from tests.factories import UserFactory, finished, identity
from tests.pages import text

SEEN, RESERVED = "/admin/names/seen/", "mistaken for the site"


def shown(client):
    return {str(name): name.pk for name in client.get("/admin/").context["new_names"]}


def test_accounts_renames_and_clubs_wait_for_each_reviewer(ann, reviewer, client_of, admin_client):
    rae = client_of(reviewer)
    sign_up(Client(), "Cy")
    accounts.create_signed_on("Di", "issuer", "subject")
    accounts.rename(ann, "Anne")
    clubs.make(identity(ann), "Kin")
    assert list(shown(rae)) == list(shown(rae)) == ["Kin", "Anne", "Di", "Cy"]
    player = User.objects.named("Cy").player
    assert f"/admin/games/player/{player.pk}/change/" in rae.get("/admin/").text
    rae.post(SEEN, {"name": shown(rae).values()})
    assert (len(shown(rae)), len(shown(admin_client))) == (0, 4)


@pytest.mark.parametrize("more", [{}, {"all": 1}])
def test_a_page_left_open_marks_no_later_name(ann, reviewer, client_of, more):
    rae = client_of(reviewer)
    accounts.rename(ann, "Anne")
    club, _ = clubs.make(identity(ann), "Kin")
    old_page = {"name": list(shown(rae).values()), **more}
    clubs.rename(identity(ann), club, "Spam")
    accounts.rename(ann, "Rude")
    for _ in range(2):
        assert rae.post(SEEN, old_page).status_code == 302
    assert list(shown(rae)) == ["Rude", "Spam"]


@pytest.mark.parametrize(("more", "left"), [({}, ["Cy"]), ({"all": 1}, [])])
def test_names_past_the_first_page_stay_unless_all_are_marked(
    reviewer, client_of, monkeypatch, more, left
):
    monkeypatch.setattr(new_names, "SHOWN", 1)
    rae = client_of(reviewer)
    for name in ("Cy", "Di"):
        accounts.create(User(username=name))
    rae.post(SEEN, {"name": shown(rae).values(), **more})
    assert list(shown(rae)) == left


def test_names_take_the_permission_to_view_players(db, client_of):
    accounts.create(User(username="Newcomer"))
    staff = client_of(UserFactory(is_staff=True))
    assert "Newcomer" not in staff.get("/admin/").text
    assert staff.post(SEEN).status_code == 403


@pytest.mark.parametrize(
    "name",
    [
        *("Admin", "ADMIN", "Adm1n", "Adrnin", "_a.d.m.i.n_", "Ádmin", "\u0410dmin", "M0derator"),
        *("YachtDice", "Yacht Dice Support", "yacht-admin", "Administrador", "관리자"),
    ],
)
def test_a_name_that_passes_for_the_site_is_reserved(name):
    assert is_reserved(name)


@pytest.mark.parametrize("name", ["Badminton", "Yacht Club", "Stafford", "Admir", "Amin", "", "🎲"])
def test_other_names_are_free(name):
    assert not is_reserved(name)


def test_no_way_of_giving_a_name_takes_a_reserved_one(ann, as_ann, guest, as_guest):
    club, _ = clubs.make(identity(ann), "Kin")
    challenge, name = challenges.on_fresh_dice(identity(ann), MODES["classic"]), {"name": "Admin"}
    for reply in (
        sign_up(Client(), "Admin"),
        rename(as_ann, "Admin"),
        as_ann.post("/clubs/", name),
        as_ann.post(f"{club.get_absolute_url()}rename/", name),
        as_guest.post("/challenges/", {"mode": "classic", **name}),
        as_guest.post("/challenges/", {"game": finished(guest).uuid, **name}),
        as_guest.post(f"{challenge.get_absolute_url()}play/", name),
    ):
        assert RESERVED in text(reply), reply.request["PATH_INFO"]
    with pytest.raises(NameRefused, match=RESERVED):
        accounts.create_signed_on("Admin", "issuer", "subject")


def test_a_stored_reserved_name_keeps_working(client_of, guest):
    user = UserFactory(username="Admin")
    assert signed_in_as("admin") == "Admin"
    assert rename(client_of(user), "Admin").status_code == 302
    club, _ = clubs.make(identity(user), "Kin")
    Club.objects.update(name="Staff")
    clubs.rename(identity(user), club, "Staff")
    challenge = challenges.on_fresh_dice(guest, MODES["classic"], name="Cy")
    Challenge.objects.update(maker_name="Support")
    challenges.enter(guest, challenge, name="Support")
    assert challenges.rematch(guest, challenge).maker_name == Game.objects.get().entrant_name


def test_the_host_and_staff_may_take_a_reserved_name(reviewer, client_of):
    call_command("createsuperuser", "--noinput", "--username=admin", "--email=", stdout=StringIO())
    assert rename(client_of(reviewer), "Moderator").status_code == 302
    assert {user.username for user in User.objects.all()} == {"admin", "Moderator"}
