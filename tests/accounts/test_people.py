"""A person's page in the admin, and who may do what to whom there."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.test import Client

from games import copies
from games.accounts import deletion, services
from games.accounts.actions import ACTIONS
from games.accounts.merge import merge_into_account
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.models import Claim, Game, Player, SignOn, User
from games.models.player import NAME_RETIRED, NameRefused
from games.rules import MODES
from tests.factories import UserFactory, everything_stored, finished, identity, start
from tests.pages import streamed, text
from tests.visitor import PASSWORD

NEW = dict.fromkeys(("password1", "password2"), "a new long phrase")


def page_of(user, action="change"):
    return f"/admin/games/player/{Player.objects.get_or_create(user=user)[0].pk}/{action}/"


def signs_in(name, password=PASSWORD):
    return (
        Client().post("/accounts/login/", {"login": name, "password": password}).status_code == 302
    )


def ask_for_new_name(client, user):
    return client.post(page_of(user, "new_name"), {"name": user.username, "reason": "It is rude"})


def link_for(client, user):
    return re.search(
        r"/accounts/password/reset/key/[^<]+", client.post(page_of(user, "password_link")).text
    )[0]


@pytest.mark.parametrize("action", [*ACTIONS, "hide", "delete"])
def test_an_action_needs_its_permission_and_a_target_with_no_rights(
    action, ann, reviewer, admin_user, client_of
):
    viewer, deputy = UserFactory(is_staff=True), UserFactory(is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename="view_player"))
    deputy.user_permissions.set(Permission.objects.all())
    for user in (ann, reviewer, admin_user, deputy):
        SignOn.objects.create(user=user, subject=user.pk)
    User.objects.exclude(pk__in=[viewer.pk, deputy.pk]).update(is_active=action != "reactivate")

    def works(by, target):
        client, path = client_of(by), page_of(target, action)
        if action == "delete":
            path = f"/admin/games/user/{target.pk}/delete/"
        before = everything_stored(), list(User.objects.values())
        fields = {"name": target.username, "reason": "x", "role": "admin", "email": "a@b.test"}
        reply = client.post(path, fields | {"post": "yes"})
        return reply.status_code == 200 or before != (
            everything_stored(),
            list(User.objects.values()),
        )

    assert not works(viewer, ann)
    assert [works(deputy, target) for target in (admin_user, reviewer, deputy)] == [False] * 3
    assert works(deputy, ann) is (action != "role")


def test_the_list_has_guests_and_accounts_that_never_played(ann, guest, reviewer, client_of):
    guests, as_reviewer = start(guest).player, client_of(reviewer)
    import_module("games.migrations.0037_a_player_for_each_account").add_players(apps, None)
    assert Player.objects.filter(user__in=[ann, reviewer]).count() == 2
    services.create(User(username="Bob"))
    call_command("createsuperuser", username="Cy", email="", interactive=False, verbosity=0)
    UserFactory(username="Dee")  # whom opening the page must not add
    listed = as_reviewer.get("/admin/games/user/", follow=True).context["cl"].result_list
    assert list(map(str, listed)) == ["Cy", "Bob", "Rae", "Ann"]
    assert "Last seen" in client_of(reviewer).get(f"/admin/games/player/{guests.pk}/change/").text


def test_hide_is_offered_only_where_it_would_work(ann, reviewer, admin_user, client_of):
    def is_offered(by, target):
        return page_of(target, "hide") in client_of(by).get(page_of(target)).text

    assert [is_offered(reviewer, each) for each in (ann, reviewer, admin_user)] == [1, 0, 0]
    assert [is_offered(admin_user, each) for each in (ann, reviewer, admin_user)] == [1, 1, 0]


def test_an_email_address_shows_only_to_those_who_may_view_accounts(
    ann, reviewer, admin_client, client_of
):
    services.set_email(ann, "ann@example.org")
    clubs.make(identity(ann), "Kin")
    page = admin_client.get(f"/admin/games/user/{ann.pk}/change/", follow=True).text
    assert ("ann@example.org" in page, "Kin" in page, ann.password in page) == (True, True, False)
    assert "example.org" not in client_of(reviewer).get(page_of(ann)).text
    assert not client_of(reviewer).get("/admin/games/player/?q=example").context["cl"].result_list


def test_a_link_sets_a_password_once(ann, admin_client):
    link, browser = link_for(admin_client, ann), Client()
    assert signs_in("Ann", NEW["password1"]) is False
    browser.post(browser.get(link).url, NEW)
    assert "That link has expired" in text(Client().get(link, follow=True))
    assert signs_in("Ann", NEW["password1"])


def test_a_link_dies_when_its_account_gains_rights(ann, reviewer, admin_client):
    link = link_for(admin_client, ann)
    admin_client.post(page_of(ann, "role"), {"role": "reviewer"})
    assert User.objects.get(pk=ann.pk).has_perm("games.add_removal")
    assert "That link has expired" in text(Client().get(link, follow=True))


def test_a_reviewer_keeps_the_groups_that_they_had(ann, reviewer, admin_client):
    ann.groups.add(own := Group.objects.create(name="Watchers"))
    assert admin_client.get(page_of(ann, "role")).context["form"].initial["groups"] == [own]
    admin_client.post(page_of(ann, "role"), {"role": "reviewer", "groups": own.pk})
    assert list(ann.groups.all()) == [own]
    admin_client.post(page_of(ann, "role"), {"role": "player"})
    assert not ann.groups.exists()


def test_an_export_has_no_open_seed_and_no_sealed_dice(clock, ann, admin_client):
    game = start(ann, seed="ab" * 32, roll=True)
    challenge = challenges.on_fresh_dice(identity(ann), MODES["traditional"])
    challenges.enter(identity(ann), challenge)
    export = json.loads(streamed(admin_client.post(page_of(ann, "export"))))
    assert [(each["id"], each["seed"]) for each in export["games"]] == [(str(game.uuid), None)]
    assert (export["account"]["username"], export["practice"]) == ("Ann", None)


@pytest.fixture
def rude(db):
    return UserFactory(username="Rudolph the Very Rude One")


def test_a_retired_name_is_stored_nowhere(clock, rude, bob, guest, reviewer, client_of):
    as_reviewer, seat = client_of(reviewer), rude.username[:20].upper()
    finished(rude, "daily")
    table = start(bob, "two_player", names=["Bob", seat])
    Claim.objects.create(game=table, seat=1, user=rude)
    challenges.enter(guest, challenges.on_fresh_dice(guest, MODES["classic"], name=seat))
    merge_into_account(rude, guest.guest_key)
    as_reviewer.post(page_of(rude, "hide"), {"reason": "A test"})
    ask_for_new_name(as_reviewer, rude)
    rude.refresh_from_db()
    assert Game.objects.get(pk=table.pk).names == ["Bob", rude.username]
    rows = [list(model.objects.values()) for model in apps.get_models()]
    assert "rudolph" not in str(rows).lower()


def test_a_retired_name_leaves_shared_games_and_stays_in_a_strangers(ann, bob, guest):
    shared, strangers = (finished(who, "two_player", names=["Bo", "Ann"]) for who in (bob, guest))
    copy = copies.give(identity(ann), copies.of_seat(shared, 1))
    services.ask_for_new_name(ann, "Ann", "It passes for the admin")
    ann.refresh_from_db()
    seats = [Game.objects.get(pk=game.pk).names[1] for game in (shared, copy, strangers)]
    assert seats == [ann.username, ann.username, "Ann"]


def test_a_retired_name_signs_in_and_is_never_taken_again(rude, reviewer, client_of):
    name, browser = rude.username, client_of(rude)
    for _ in range(2):  # the second tap must not retire the stand-in
        ask_for_new_name(client_of(reviewer), rude)
    assert rude.retired_names.count() == 1
    assert signs_in(name.lower())
    assert "It is rude" in text(browser.get("/rules/"))

    def rename(to):
        return browser.post("/accounts/name/", {"username": to, "password": PASSWORD})

    alike = [name, name.upper(), name.replace("o", "\N{CYRILLIC SMALL LETTER O}")]
    assert all("can’t be used" in text(rename(each)) for each in alike)
    rename("Dolph")
    assert "It is rude" not in text(browser.get("/rules/"))
    deletion.delete_account(rude)
    assert all(map(User.objects.why_refused, alike))
    assert not signs_in(name)


def test_a_page_left_open_retires_no_later_name(rude, reviewer, client_of):
    services.rename(rude, "Dolph")
    ask_for_new_name(client_of(reviewer), rude)
    assert User.objects.get(pk=rude.pk).username == "Dolph"


def test_no_guest_or_club_takes_a_retired_name(clock, ann, bob, guest):
    services.ask_for_new_name(ann, "Ann", "It is rude")
    with pytest.raises(NameRefused, match=NAME_RETIRED):
        challenges.on_fresh_dice(guest, MODES["classic"], name="ANN")
    with pytest.raises(NameRefused, match=NAME_RETIRED):
        clubs.make(identity(bob), "Ann")
