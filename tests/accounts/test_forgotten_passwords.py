import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from tests.accounts.test_accounts import NEW_PASSWORD, sign_in
from tests.accounts.test_people import link_for
from tests.factories import UserFactory
from tests.pages import text

NEW = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
LOCKED = "Too many failed sign-ins. Try again in 5 minutes."


@pytest.fixture(autouse=True)
def mail_works(settings, ann):
    settings.CAN_SEND_EMAIL = True
    ann.email = "ann@example.org"
    ann.save()


def ask_for_link(email="ann@example.org", **headers):
    return Client().post("/accounts/password/reset/", {"email": email}, headers=headers)


def link_in(mail):
    return re.search(r"https?://\S+", mail.body)[0]


def lock_out(name="Ann"):
    for _ in range(5):
        assert "Wrong username" in text(sign_in(Client(), name, "wrong"))
    assert LOCKED in text(sign_in(Client(), name))


@pytest.mark.parametrize("name", ["Ann", "Nobody"])
def test_the_lock_lasts_as_long_as_it_says(clock, name):
    lock_out(name)
    clock.shift(5 * 60 - 1)
    assert LOCKED in text(sign_in(Client(), " ".join(name)))
    clock.shift(1)
    assert "Wrong username" in text(sign_in(Client(), name, "wrong"))


def test_the_lock_is_the_same_on_every_host_and_port():
    for port in range(8000, 8005):
        sign_in(Client(headers={"Host": f"localhost:{port}"}), "Ann", "wrong")
    assert LOCKED in text(sign_in(Client(headers={"Host": "127.0.0.1"}), "Ann"))


def test_a_reset_by_email_lifts_the_lock(client, mailoutbox):
    lock_out()
    ask_for_link()
    client.post(client.get(link_in(mailoutbox[0])).url, NEW)
    assert sign_in(Client(), "Ann", NEW_PASSWORD).status_code == 302


def test_a_reset_by_the_admin_lifts_the_lock(ann, admin_client):
    lock_out()
    browser = Client()
    browser.post(browser.get(link_for(admin_client, ann)).url, NEW)
    assert sign_in(Client(), "Ann", NEW_PASSWORD).status_code == 302


def test_the_link_is_on_the_public_address_whatever_the_host_header(settings, mailoutbox):
    settings.PUBLIC_URL = "https://yacht.example.org"
    ask_for_link(Host="localhost:666")
    assert link_in(mailoutbox[0]).startswith("https://yacht.example.org/accounts/password/reset/")


def test_an_address_stored_with_capitals_gets_its_link(mailoutbox):
    given = {"username": "Root", "email": "Root@Example.org"}
    call_command("createsuperuser", **given, interactive=False, stdout=StringIO())
    ask_for_link(" rOOt@example.ORG ")
    [mail] = mailoutbox
    assert "Root" in mail.body


def test_too_many_resets_are_called_that_and_pass_in_a_minute(clock):
    assert [ask_for_link().status_code for _ in range(5)] == [302] * 5
    refused = ask_for_link()
    assert refused.status_code == 429
    assert "Too many password resets" in text(refused)
    assert "sign-up" not in text(refused)
    clock.shift(60)
    assert ask_for_link().status_code == 302


def test_a_reset_link_says_whose_password_it_changes(db, client, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    for name in ("Cy", "Dee"):
        UserFactory(username=name, email="family@example.org")
    client.post("/accounts/password/reset/", {"email": "family@example.org"})
    links = [re.search(r"http://\S+", mail.body)[0] for mail in mailoutbox]
    pages = [text(client.get(link, follow=True)) for link in links]
    assert sorted(re.search(r"the password for (\w+)", page)[1] for page in pages) == ["Cy", "Dee"]


def test_a_wrong_current_password_is_called_wrong(as_ann):
    fields = dict.fromkeys(("oldpassword", "password1", "password2"), "six dice in a cup")
    assert "isn’t your current password" in text(as_ann.post("/accounts/password/change/", fields))
