"""Every form, sent twice: at once, after a lost reply, and after a reply that arrived."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client

from games.models import User
from tests.factories import everything_stored, finished
from tests.pages import exported, text
from tests.visitor import PASSWORD
from tests.web.inputs import NEW_PASSWORD, ROUTES
from tests.web.test_bad_input import places  # noqa: F401

NEW = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


def browser(cookies):
    client = Client(enforce_csrf_checks=True)
    client.cookies = deepcopy(cookies)
    return client


def token_on(client, page):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(page).text)[1]


def at_once(client, path, fields):
    def send(tab):
        try:
            return tab.post(path, fields)
        finally:
            connection.close()

    tabs = [browser(client.cookies) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        return *pool.map(send, tabs), tabs[1]


def after_a_lost_reply(client, path, fields):
    first, second = browser(client.cookies), browser(client.cookies)
    return first.post(path, fields), second.post(path, fields), second


def after_the_reply(client, path, fields):
    tab = browser(client.cookies)
    return tab.post(path, fields), tab.post(path, fields), tab


@pytest.fixture(params=[at_once, after_a_lost_reply, after_the_reply])
def twice(request, transactional_db):
    """Gives the browser that got the second reply, and the page that this led to."""

    def send(client, path, page=None, **fields):
        fields["csrfmiddlewaretoken"] = token_on(client, page or path)
        first, second, tab = request.param(client, path, fields)
        assert (first.status_code, second.status_code) == (302, 302)
        assert second.url == first.url
        return tab, text(tab.get(second.url, follow=True))

    return send


def test_signing_up(twice, guest, as_guest):
    finished(guest)
    tab, page = twice(as_guest, "/accounts/signup/", username="Cy", password1=PASSWORD)
    assert "We’ve added your 1 guest game" in page
    assert len(exported(tab)["games"]) == User.objects.count() == 1


def test_signing_in_and_out(twice, ann, client):
    tab, _ = twice(client, "/accounts/login/", login="Ann", password=PASSWORD)
    tab, _ = twice(tab, "/accounts/logout/", page="/accounts/")
    assert tab.get("/accounts/").status_code == 302


def test_deleting_everything(twice, ann, as_ann):
    finished(ann)
    _, page = twice(as_ann, "/accounts/delete/", password=PASSWORD)
    assert "Your account and all its games have been deleted" in page
    assert not User.objects.exists()


def test_changing_a_password(twice, as_ann):
    _, page = twice(as_ann, "/accounts/password/change/", oldpassword=PASSWORD, **NEW)
    assert "Sign out" in page


def test_resetting_a_password(twice, ann, client, settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    User.objects.update(email="ann@example.org")
    tab, _ = twice(client, "/accounts/password/reset/", email="ann@example.org")
    [mail] = mailoutbox
    _, page = twice(tab, tab.get(re.search(r"http://\S+", mail.body)[0]).url, **NEW)
    assert "Password changed" in page


@pytest.mark.parametrize("send", [at_once, after_a_lost_reply, after_the_reply])
def test_the_admin_says_that_a_user_was_added_or_deleted_already(
    transactional_db, admin_client, send
):
    def pages_after(path, **fields):
        fields["csrfmiddlewaretoken"] = token_on(admin_client, path)
        *replies, _ = send(admin_client, path, fields)
        return " ".join(
            text(each.client.get(each.url, follow=True) if each.status_code == 302 else each)
            for each in replies
        )

    pages = pages_after("/admin/games/user/add/", username="Cy", **NEW)
    assert (pages.count("was added"), "username is taken" in pages) == (1, True)
    made = User.objects.get(username="Cy")
    pages = pages_after(f"/admin/games/user/{made.pk}/delete/", post="yes")
    assert (pages.count("was deleted successfully"), "Perhaps it was deleted" in pages) == (1, True)


def test_another_browser_is_not_handed_the_reply(ann, client):
    fields = {"login": "Ann", "password": PASSWORD}
    fields["csrfmiddlewaretoken"] = token_on(client, "/accounts/login/")
    assert client.post("/accounts/login/", fields).status_code == 302
    other = Client(enforce_csrf_checks=True)
    other.get("/accounts/login/")
    assert other.post("/accounts/login/", fields).status_code == 403
    assert settings.SESSION_COOKIE_NAME not in other.cookies


def test_a_script_with_one_token_can_go_back_to_an_earlier_choice(ann, as_ann):
    token = token_on(as_ann, "/accounts/")
    for listed in (0, 1, 0):
        as_ann.post("/accounts/listing/", {"listed": listed, "csrfmiddlewaretoken": token})
    assert "You’ve chosen to stay off the leaderboards." in text(as_ann.get("/accounts/"))


REDIRECTING = [route for route in ROUTES if (route.method, route.status) == ("POST", 302)]


@pytest.mark.parametrize("route", REDIRECTING, ids=lambda route: route.path)
def test_a_second_sending_of_any_form_changes_nothing(places, as_ann, route):  # noqa: F811
    client, path = as_ann if route.signed_in else Client(), route.path.format(**places)
    page = "" if path.startswith("/games/") else client.get(path).text  # a board has many forms
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    fields = dict(hidden) | {
        name: value.format(**places) if isinstance(value, str) else value
        for name, value in route.good.items()
    }
    fields["csrfmiddlewaretoken"] = token_on(client, "/accounts/password/reset/")
    first, stored = client.post(path, fields), everything_stored()
    second = client.post(path, fields)
    assert everything_stored() == stored
    if second.status_code == 409:  # a move, which is answered with the board as the first left it
        assert f'name="step" value="{fields["step"] + 1}"' in second.text
    else:
        assert second.url == first.url
