"""What an account shows, hands over and leaves behind, and what ends its ways in."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.test import Client

from games.accounts import deletion, services
from games.accounts.device_links import make_link
from games.accounts.queries import live_link
from games.challenges import services as challenges
from games.clubs import services as clubs
from games.coach.services import start_set
from games.history.services import finish_imports, start_import
from games.models import Import, Move, Standing, User
from games.rules import CLASSIC, MODES
from games.web.kept import KEPT_COOKIE
from tests.factories import UserFactory, finished, identity, keep
from tests.pages import csv_rows, exported, text, url
from tests.visitor import PASSWORD


@pytest.mark.parametrize(
    ("signups", "is_invited", "answer", "is_listed"),
    [
        ("open", False, {}, True),
        ("open", False, {"listed": "no"}, False),
        ("open", True, {}, False),
        ("open", True, {"listed": "yes"}, True),
        ("invite", True, {}, True),
    ],
)
def test_a_sign_up_asks_about_the_leaderboards(
    clock, ann, guest, as_guest, settings, signups, is_invited, answer, is_listed
):
    settings.SIGNUPS = signups
    finished(guest, "daily")
    onward = {"next": clubs.make(identity(ann), "Kin")[0].invite_path} if is_invited else {}
    page = as_guest.get("/accounts/signup/", onward).text
    [chosen] = re.findall(r'name="listed" value="(\w+)"[^>]* checked', page)
    assert answer or (chosen == "yes") == is_listed
    as_guest.post("/accounts/signup/", {"username": "Kim", "password1": PASSWORD} | onward | answer)
    assert Standing.objects.get(player__user__username="Kim").shown == is_listed


@pytest.mark.parametrize("sends_mail", [True, False])
def test_a_sign_up_asks_for_an_address_only_if_it_can_be_used(db, client, settings, sends_mail):
    settings.CAN_SEND_EMAIL = sends_mail
    assert ('name="email"' in client.get("/accounts/signup/").text) == sends_mail


@pytest.mark.parametrize("by", ["player", "admin", "migration"])
def test_the_admins_log_forgets_a_deleted_account(clock, ann, bob, client_of, by):
    admin = client_of(UserFactory(is_staff=True, is_superuser=True))
    for user in (ann, bob):
        game, why = finished(user, "daily"), {"reason": f"{user} peeked"}
        admin.post(f"/admin/games/game/{game.pk}/remove/", why)
        admin.post(f"/admin/games/player/{game.player_id}/hide/", why)
        admin.post(f"/admin/games/removal/{game.removals.get().pk}/undo/", why)
    if by == "player":
        deletion.delete_account(ann)
    elif by == "admin":
        admin.post(f"/admin/games/user/{ann.pk}/delete/", {"post": "yes"})
    else:
        User.objects.filter(pk=ann.pk).delete()
        import_module("games.migrations.0028_blank_log_of_the_deleted").blank_entries(apps, None)
    log = str(list(LogEntry.objects.values()))
    assert ("Ann" in log, log.count("Bob peeked")) == (False, 3)


def test_the_export_holds_all_that_is_stored(clock, ann, guest, as_ann, as_guest):
    services.set_email(ann, "ann@example.org")
    clubs.make(identity(ann), "Kin")
    dealt = start_set(identity(ann), CLASSIC)
    challenge = challenges.on_fresh_dice(guest, MODES["classic"], name="Gus")
    challenges.enter(guest, challenge, name="Gussie")
    hers, his = exported(as_ann), exported(as_guest)
    assert hers["account"]["email"] == "ann@example.org"
    assert [(club["name"], club["host"]) for club in hers["account"]["clubs"]] == [("Kin", True)]
    assert {each["set"] for each in hers["practice"]["exercises"]} == {str(dealt.uuid)}
    assert (his["account"], his["practice"]["exercises"], hers["challenges_made"]) == (None, [], [])
    assert (his["challenges_made"][0]["name"], his["games"][0]["entrant_name"]) == ("Gus", "Gussie")


def test_a_damaged_game_is_marked_and_an_import_leaves_it_out(clock, ann, bob, as_ann):
    _, damaged = finished(ann), finished(ann, seed="another")
    Move.objects.filter(game=damaged, sequence__gt=5).delete()
    export = exported(as_ann)
    assert [game["damaged"] for game in export["games"]] == [False, True]
    assert as_ann.get(url(damaged, "record.json")).json()["damaged"]
    rows = csv_rows(as_ann.get("/history/export.csv"))
    assert {row["game"] for row in rows if row["damaged"] == "yes"} == {str(damaged.uuid)}
    start_import(bob, json.dumps(export).encode())
    list(finish_imports())
    assert Import.objects.get().outcomes == {"added": 1, "faulty": 1}


@pytest.fixture
def reset_links(db, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True

    def ask(email):
        Client().post("/accounts/password/reset/", {"email": email})
        return [re.search(r"/accounts/password/reset/key/\S+", mail.body)[0] for mail in mailoutbox]

    return ask


def test_reactivation_revives_no_session_and_no_link(ann, as_ann, client, reset_links):
    services.set_email(ann, "ann@example.org")
    keep(client, ann)
    ann.refresh_from_db()
    code, [reset] = make_link(identity(ann)), reset_links(ann.email)
    for is_active in (False, True):
        services.set_active(ann, is_active)
    assert as_ann.get("/accounts/").status_code == 302
    assert client.cookies[KEPT_COOKIE].value
    assert "Ann" not in text(client.get("/accounts/switch/"))
    assert live_link(code) is None
    assert "That link has expired" in text(client.get(reset, follow=True))
    assert "the password for" in text(client.get(reset_links(ann.email)[-1], follow=True))


def test_two_reset_links_work_in_two_tabs(client, reset_links):
    users = [UserFactory(email="home@example.org") for _ in range(2)]
    tabs = [client.get(link).url for link in reset_links("home@example.org")]
    for tab in tabs:
        assert 'autocomplete="username" value="player' in client.get(tab).text
    for tab in tabs:
        client.post(tab, {"password1": "a new way in", "password2": "a new way in"})
    assert all(User.objects.get(pk=user.pk).check_password("a new way in") for user in users)
    assert "That link has expired" in text(client.get(tabs[0]))


@pytest.mark.parametrize("stored", ["kim@bücher.example", "Kim@xn--bcher-kva.example"])
@pytest.mark.parametrize("typed", ["KIM@Bücher.example", "kim@xn--bcher-kva.example"])
def test_either_spelling_of_a_domain_gets_its_reset(reset_links, stored, typed):
    UserFactory(email=stored), UserFactory(email="kim@bucher.example")
    assert len(reset_links(typed)) == 1


@pytest.mark.parametrize("page", ["email/", "delete/", "password/change/", "name/"])
def test_each_form_with_a_password_names_its_username(as_ann, page):
    [field] = re.findall(
        '<input[^>]*autocomplete="username"[^>]*>', as_ann.get(f"/accounts/{page}").text
    )
    assert 'value="Ann"' in field
