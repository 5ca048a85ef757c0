import re
from unittest.mock import patch

import pytest
from django.test import Client

from games import moves
from games.models import Game, User
from games.rules import Action, Kind
from tests.factories import UserFactory, everything_stored, finished, start
from tests.pages import exported, text, url
from tests.visitor import PASSWORD

NEW_PASSWORD = "a large straight"


def sign_up(client, name, **fields):
    return client.post("/accounts/signup/", {"username": name, "password1": PASSWORD} | fields)


def sign_in(client, name, password=PASSWORD):
    return client.post("/accounts/login/", {"login": name, "password": password})


@pytest.mark.parametrize(
    ("name", "typed"), [("Ann", " aNN "), ("Zoë", "ZOË"), ("Zoë", "zoe\u0308")]
)
def test_case_and_stray_spaces_in_a_username_do_not_matter(db, name, typed):
    assert sign_up(Client(), f" {name} ").status_code == 302
    assert User.objects.get().username == name
    assert sign_in(Client(), typed).status_code == 302
    assert "username is taken" in text(sign_up(Client(), typed))


@pytest.mark.parametrize("join", [sign_up, sign_in])
def test_guest_games_move_to_the_account(clock, guest, as_guest, join):
    own = []
    if join is sign_in:
        user = UserFactory(username="Cy")
        own = [finished(user), start(user, roll=True)]
    done, waiting = finished(guest), start(guest)
    clock.shift(1)
    moves.act(waiting, Action(Kind.ROLL))
    moves.act(waiting, Action(Kind.HOLD, held=(1, 3)))
    join(as_guest, "Cy")
    if join is sign_in:
        as_guest.post("/accounts/guest-games/", {"mine": 1})

    elsewhere = Client()
    sign_in(elsewhere, "Cy")
    records = exported(elsewhere)["games"]
    assert [each["id"] for each in records] == [str(g.uuid) for g in (*own, done, waiting)]
    assert records[-1]["held"] == [1, 3]
    assert url(waiting) in elsewhere.get("/").text

    as_guest.post("/accounts/logout/")
    assert exported(as_guest)["games"] == []
    assert as_guest.get(url(done)).status_code == 404


def test_failed_sign_ins_are_limited_however_the_name_is_spelt(ann):
    for name in ("Ann", "ANN", " ann", "\uff41nn", "aNn"):
        assert "Wrong username" in text(sign_in(Client(), name, "wrong"))
    assert "Too many failed" in text(sign_in(Client(), "Ann"))


def test_the_admins_login_goes_through_the_same_limit(admin_user, client):
    response = client.post("/admin/login/", {"username": "admin", "password": "password"})
    assert response.url.startswith("/accounts/login/")
    assert "_auth_user_id" not in client.session


def test_sign_ups_are_limited(db, settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "1/h/ip"}
    first, second = sign_up(Client(), "one"), sign_up(Client(), "two")
    assert (first.status_code, second.status_code) == (302, 429)
    assert "Too many sign-ups" in text(second)


def test_a_password_can_be_changed(as_ann):
    fields = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    as_ann.post("/accounts/password/change/", fields)
    assert sign_in(Client(), "Ann", NEW_PASSWORD).status_code == 302


def test_with_no_mail_server_the_page_points_to_the_admin(db, client, mailoutbox):
    assert sign_up(client, "Cy", email="cy@example.org").status_code == 302
    reset = Client().post("/accounts/password/reset/", {"email": "cy@example.org"})
    assert "Give the admin your username, and they can reset your password" in text(reset)
    assert mailoutbox == []


def test_a_reset_goes_to_the_current_address_only(db, client, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    sign_up(client, "Cy", email="old@example.org")
    refused = client.post("/accounts/email/", {"email": "x@example.org", "password": "wrong"})
    assert "isn’t your password" in text(refused)
    client.post("/accounts/email/", {"email": " New@example.org ", "password": PASSWORD})

    forgetful = Client()
    for address in ("old@example.org", "x@example.org", "NEW@example.org"):
        forgetful.post("/accounts/password/reset/", {"email": address})
    [mail] = mailoutbox
    assert mail.to == ["new@example.org"]
    form_url = forgetful.get(re.search(r"http://\S+", mail.body)[0]).url
    forgetful.post(form_url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    assert sign_in(Client(), "Cy", NEW_PASSWORD).status_code == 302


def test_a_broken_mail_server_is_a_sentence_and_a_log_line(db, client, settings, caplog):
    settings.CAN_SEND_EMAIL = True
    with patch("django.core.mail.EmailMessage.send", side_effect=ConnectionRefusedError):
        assert sign_up(Client(), "Cy", email="cy@example.org").status_code == 302
        reset = client.post("/accounts/password/reset/", {"email": "cy@example.org"}, follow=True)
    assert "didn’t accept the email" in text(reset)
    assert "on its way" not in text(reset)
    assert "EMAIL_URL" in caplog.text


def test_deleting_an_account_takes_the_password_and_then_everything(ann, as_ann):
    finished(ann, "daily")
    assert "isn’t your password" in text(as_ann.post("/accounts/delete/", {"password": "wrong"}))
    assert Game.objects.exists()
    as_ann.post("/accounts/delete/", {"password": PASSWORD})
    assert [name for name, rows in everything_stored().items() if rows] == ["DailyBoard"]


@pytest.mark.parametrize("page", ["/history/", "/accounts/", "/accounts/delete/"])
def test_an_export_from_a_page_left_open_says_that_you_were_signed_out(ann, as_ann, page):
    finished(ann)
    links = re.findall(r'href="(/history/export[^"]+)"', as_ann.get(page).text)
    assert "Ann" in as_ann.get(links[-1]).getvalue().decode()
    as_ann.post("/accounts/logout/")
    for link in links:
        assert "nothing was downloaded" in text(as_ann.get(link, follow=True))


def test_a_dead_session_gets_no_empty_export_but_a_guest_does(ann, as_ann, as_guest):
    finished(ann)
    ann.set_password(NEW_PASSWORD)
    ann.save()
    assert "nothing was downloaded" in text(as_ann.get("/history/export.csv", follow=True))
    assert exported(as_guest)["games"] == []


def test_an_account_with_no_games_is_not_offered_their_export(as_ann):
    page = text(as_ann.get("/accounts/delete/"))
    assert "This deletes your account. You can’t undo this." in page
    assert "Download" not in page


def test_the_email_form_says_what_happened(as_ann):
    for typed, said in (
        ("", "Your account still has no email address."),
        ("ann@example.org", "Your email address is saved."),
        ("ANN@example.org", "That’s already your email address."),
        ("other@example.org", "Your email address is saved."),
        (" ", "Your email address has been removed."),
    ):
        page = as_ann.post("/accounts/email/", {"email": typed, "password": PASSWORD}, follow=True)
        assert [str(each) for each in page.context["messages"]] == [said]
