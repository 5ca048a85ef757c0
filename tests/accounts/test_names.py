from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from io import StringIO
from random import Random
from threading import Barrier
from unittest.mock import patch

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from games.accounts import services as accounts
from games.lib import names
from games.maintenance import demo
from games.models import User
from tests.accounts.test_accounts import sign_in, sign_up
from tests.accounts.test_people import page_of
from tests.factories import UserFactory, finished
from tests.pages import text
from tests.visitor import PASSWORD

CYRILLIC_ANNA = "\N{CYRILLIC SMALL LETTER A}nna"


def rename(client, name, password=PASSWORD):
    return client.post("/accounts/name/", {"username": name, "password": password})


def signed_in_as(name):
    client = Client()
    sign_in(client, name)
    return User.objects.get(pk=client.session["_auth_user_id"]).username


@pytest.mark.parametrize(
    "name",
    [
        *("राम", "Mary Ann", "O'Neil", "O’Neil", "Jean-Luc", "J. R.", "李", "สมชาย", "Nguyễn"),
        *("نیک\u200cبخت", "ジョン・スミス", "Gal·la", "ann@example.org"),
        *("Smith, Jr.", "Tom & Jo", "Dad (Bob)"),
    ],
)
def test_a_name_is_taken_as_people_write_it(db, name):
    assert sign_up(Client(), name).status_code == 302
    assert signed_in_as(name) == name


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Mary Ann", "mary   ann"),
        ("Mary Ann", "MaryAnn"),
        ("MaryAnn", "Mary\u00a0Ann"),
        ("O'Neil", "o’neil"),
        ("O’Neil", "O\u02bcNeil"),
        ("O'Neil", "O\N{ACUTE ACCENT}Neil"),
        ("Straße", "STRASSE"),
        ("Ann", "A\u200dnn"),
    ],
)
def test_case_spacing_and_the_kind_of_apostrophe_make_no_other_name(db, name, typed):
    sign_up(Client(), name)
    assert signed_in_as(typed) == name
    assert "That username is taken" in text(sign_up(Client(), typed))


@pytest.mark.parametrize(
    ("name", "lookalike"),
    [
        ("anna", CYRILLIC_ANNA),
        ("Anna", "\N{GREEK CAPITAL LETTER ALPHA}nna"),
        ("bob", "\N{CYRILLIC CAPITAL LETTER VE}ob"),
        ("Bill", "BiII"),
        ("Tom", "T0m"),
        ("Amy", "Arny"),
        ("Zoë", "Zo\N{CYRILLIC SMALL LETTER IO}"),
    ],
)
def test_a_name_that_passes_for_another_is_taken_but_does_not_sign_in(db, name, lookalike):
    assert names.passes_for(lookalike, name)
    assert names.passes_for(name, lookalike)
    sign_up(Client(), name)
    assert "too close to someone else’s" in text(sign_up(Client(), lookalike))
    assert "Wrong username" in text(sign_in(Client(), lookalike))


@pytest.mark.parametrize(
    "pair", [("Jose", "José"), ("Eva", "Ena"), ("Ella", "Elia"), ("राम", "रमा"), ("Ann", "Anna")]
)
def test_names_that_differ_to_the_eye_both_stand(db, pair):
    assert [sign_up(Client(), name).status_code for name in pair] == [302, 302]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("<b>", "can’t contain “<”"),
        ("=1+1", "can’t contain “=”"),
        ("ann\u202e", "can’t contain U+202E"),
        ("\N{HANGUL FILLER}", "needs a letter or a number"),
        ("...", "needs a letter or a number"),
        ("a" * 31, "at most 30 characters"),
    ],
)
def test_a_bad_name_is_refused_everywhere_with_its_cause(ann, as_ann, admin_client, name, cause):
    added = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    assert cause in text(sign_up(Client(), name))
    assert cause in text(rename(as_ann, name))
    assert cause in text(admin_client.post("/admin/games/user/add/", added))
    with pytest.raises(CommandError) as refusal:
        call_command("createsuperuser", username=name, email="", interactive=False)
    assert cause in str(refusal.value)
    assert User.objects.count() == 2


def test_the_admin_takes_and_refuses_the_same_names(admin_client):
    def add(name):
        fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        return admin_client.post("/admin/games/user/add/", fields)

    assert [add(name).status_code for name in ("राम", " Mary  O’Neil ", "anna")] == [302] * 3
    assert "too close to someone else’s" in text(add(CYRILLIC_ANNA))
    assert "username is taken" in text(add("maryo'neil"))
    assert "Mary O’Neil" in text(admin_client.get("/admin/games/player/", {"q": "o'neil"}))
    call_command(
        "createsuperuser", username="Jo  Ann", email="", interactive=False, stdout=StringIO()
    )
    assert User.objects.filter(username="Jo Ann").exists()


def test_a_rename_takes_the_password_and_keeps_the_rest(clock, ann, bob, as_ann):
    finished(ann, "daily")
    assert "isn’t your password" in text(rename(as_ann, "Mary Ann", "wrong"))
    assert "username is taken" in text(rename(as_ann, "b o b"))
    for _ in range(2):
        assert rename(as_ann, " Mary  Ann ").url == "/accounts/"
    assert "Mary Ann" in text(as_ann.get("/accounts/"))
    assert "Mary Ann" in text(Client().get("/daily/"))
    assert signed_in_as("mary ann") == "Mary Ann"
    assert sign_up(Client(), "Ann").status_code == 302


def test_stored_names_keep_their_sign_in_however_alike_or_odd(admin_client):
    stored = ["anna", CYRILLIC_ANNA, "Demo001", "Demo 001", "O\u02bbNeil", "O\u02bcNeil", "___"]
    users = [UserFactory(username=name) for name in stored]
    User.objects.update(look="", written_look="")
    import_module("games.migrations.0015_fill_looks").fill_looks(apps, None)

    assert [signed_in_as(name.upper()) for name in stored] == stored
    assert "too close to someone else’s" in text(
        sign_up(Client(), "ann\N{CYRILLIC SMALL LETTER A}")
    )
    for user in users:
        assert admin_client.post(page_of(user, "role"), {"role": "player"}).status_code == 302
    client = Client()
    sign_in(client, "anna")
    assert rename(client, "Anna").status_code == 302


def test_demo_players_pass_over_real_names(db):
    for name in ("demo001", "Demo OO2"):
        sign_up(Client(), name)
    list(demo.fill(1, 1, 1, Random(1)))
    assert User.objects.get(player__is_demo=True).username == "Demo 003"


@pytest.mark.parametrize(("other", "said"), [("anna", "is taken"), (CYRILLIC_ANNA, "too close")])
def test_of_two_who_sign_up_at_once_under_one_name_one_is_told(transactional_db, other, said):
    both_checked, create = Barrier(2, timeout=20), accounts.create

    def together(user, **options):
        both_checked.wait()
        create(user, **options)

    def join(name):
        try:
            return sign_up(Client(), name)
        finally:
            connection.close()

    with patch.object(accounts, "create", together), ThreadPoolExecutor() as pool:
        refused, made = sorted(pool.map(join, ["anna", other]), key=lambda r: r.status_code)
    assert (refused.status_code, made.status_code, User.objects.count()) == (200, 302, 1)
    assert said in text(refused)


@pytest.mark.parametrize("typed", ["ipek ışık", "İPEK IŞIK", "İpek Işık"])
def test_a_turkish_name_signs_in_in_either_case(db, client, typed):
    user = UserFactory(username="İpek Işık")
    client.post("/accounts/login/", {"login": typed, "password": PASSWORD})
    assert client.get("/accounts/").context["user"] == user


def test_stored_names_that_differ_only_in_a_dot_each_keep_their_own(db):
    users = [UserFactory(username=name) for name in ("İpek Su", "Ipek Su")]
    assert [User.objects.named(typed) for typed in ("İpekSu", "ipeksu")] == users
