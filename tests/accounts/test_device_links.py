"""Continue on another device, Sign out everywhere, and sign-ins that last."""

from datetime import timedelta
from urllib.parse import quote

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games.challenges import services as challenges
from games.maintenance.audit import run_audit
from games.maintenance.chores import clean_up
from games.models import DeviceLink, Game, Player, User
from games.rules import MODES
from games.web import visitors
from tests.factories import everything_stored, finished, identity, play_on, start
from tests.pages import text, url
from tests.visitor import PASSWORD

DEAD = "That link doesn’t work. Links work once, within ten minutes"


def link_of(client):
    return client.post("/accounts/link/").context["address"].removeprefix("http://testserver")


def name_of(client):
    return client.get("/rules/").context["user"].get_username()


def guest_in(secret):
    client = Client()
    client.cookies[visitors.GUEST_COOKIE] = secret
    return visitors.guest_with_cookie(secret), client


def test_a_challenge_begun_in_a_chat_app_is_finished_in_another_browser(guest, as_guest, client):
    challenge = challenges.on_fresh_dice(guest, MODES["classic"], name="Gran")
    entry = challenges.enter(guest, challenge, roll=True)
    assert client.get(url(entry)).status_code == 404
    taken = client.post(url(challenge, "play/"), {"name": "Gran"})
    assert "Was that you, on another device? Continue on another device" in text(taken)
    assert "Continue on another device" in text(as_guest.get(url(challenge)))

    link, before = link_of(as_guest), everything_stored()
    assert "Continue as Gran" in text(client.get(link))
    assert everything_stored() == before
    assert client.post(link).status_code == 302
    for step, browser in enumerate((client, as_guest), start=1):
        assert browser.post(url(entry, "roll/"), {"step": step}).status_code == 302


def test_a_link_leads_back_to_its_challenge_where_a_second_entry_is_a_replay(
    as_ann, ann, guest, as_guest
):
    challenge = challenges.on_fresh_dice(identity(ann), MODES["classic"])
    play_on(challenges.enter(identity(ann), challenge))
    second, offer = (
        challenges.enter(guest, challenge, name="Cy"),
        f"/accounts/link/?next={url(challenge)}",
    )
    assert offer in as_guest.get(url(challenge)).text
    assert as_ann.post(as_guest.post(offer).context["address"]).url == url(challenge)
    assert "A replay of the same dice" in text(as_ann.get(url(second)))


def test_two_guests_become_one_and_the_earlier_attempt_stands(clock, guest, as_guest):
    other, browser = guest_in("another")
    earlier = finished(other, "daily")
    made = challenges.on_fresh_dice(other, MODES["classic"], name="Gran")
    clock.shift(timedelta(minutes=1))
    later = finished(guest, "daily")
    link = link_of(as_guest)
    assert "We’ll add the game from this browser." in text(browser.get(link))
    assert "1 game was played in both browsers" in text(browser.post(link, follow=True))
    assert list(Game.objects.of(guest).order_by("is_replay")) == [earlier, later]
    made.refresh_from_db()
    assert (made.maker, made.maker_name) == (Player.objects.get(), "Gran")
    assert run_audit().faults == []


def test_an_accounts_link_signs_in_and_asks_about_the_browsers_games(ann, as_ann, guest, as_guest):
    game, link = finished(guest), link_of(as_ann)
    assert "Continue as Ann" in text(as_guest.get(link))
    assert "Did you play this?" in text(as_guest.post(link, follow=True))
    reply = as_guest.post("/accounts/guest-games/", {"mine": 1}, follow=True)
    assert "We’ve added your 1 guest game" in text(reply)
    assert (name_of(as_guest), name_of(as_ann)) == ("Ann", "Ann")
    assert Game.objects.get(player__user=ann) == game


def test_a_guests_link_gives_an_account_the_games(ann, as_ann, guest, as_guest):
    game, link = finished(guest), link_of(as_guest)
    assert "1 game from the other browser moves to your account" in text(as_ann.get(link))
    as_ann.post(link)
    assert Game.objects.get(player__user=ann) == game
    assert (name_of(as_ann), name_of(as_guest)) == ("Ann", "")


def test_one_account_replaces_another_only_when_asked(as_ann, bob, client_of):
    link, as_bob = link_of(as_ann), client_of(bob)
    assert "This signs Bob out here" in text(as_bob.get(link))
    for fields in ({}, {"replace": bob.pk + 1}):
        assert (as_bob.post(link, fields).status_code, name_of(as_bob)) == (409, "Bob")
    as_bob.post(link, {"replace": bob.pk})
    assert name_of(as_bob) == "Ann"


def test_a_link_opened_where_it_was_made_loses_nothing(guest, as_guest):
    game, link = start(guest), link_of(as_guest)
    assert "You’re already that player here" in text(as_guest.get(link))
    as_guest.post(link)
    assert as_guest.get(url(game)).status_code == 200


def test_a_visitor_with_no_games_can_link_first_and_play_later(db):
    first, second = Client(), Client()
    second.post(link_of(first))
    assert first.get(second.post("/games/", {"mode": "classic"}).url).status_code == 200


NEW = dict.fromkeys(("password1", "password2"), "six dice in a cup")
ENDINGS = {
    "used": lambda link, owner, clock: Client().post(link),
    "expired": lambda link, owner, clock: clock.shift(timedelta(minutes=10)),
    "new password": lambda link, owner, clock: owner.post(
        "/accounts/password/change/", {"oldpassword": PASSWORD, **NEW}
    ),
    "signed out everywhere": lambda link, owner, clock: owner.post("/accounts/logout/everywhere/"),
    "made staff": lambda link, owner, clock: User.objects.update(is_staff=True),
    "deactivated": lambda link, owner, clock: User.objects.update(is_active=False),
    "deleted": lambda link, owner, clock: owner.post("/accounts/delete/", {"password": PASSWORD}),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_ended_link_reads_like_an_unknown_one(clock, as_ann, client, ending):
    link = link_of(as_ann)
    assert client.get(link).status_code == 200
    ENDINGS[ending](link, as_ann, clock)
    replies = [client.get(link), client.post(link), client.get("/continue/unknown/")]
    [(status, page)] = {(reply.status_code, text(reply)) for reply in replies}
    assert (status, DEAD in page, name_of(client)) == (404, True, "")


def test_staff_cannot_make_a_link(admin_client):
    assert admin_client.post("/accounts/link/").status_code == 403
    assert "Continue on another device" not in text(admin_client.get("/accounts/"))
    assert not DeviceLink.objects.exists()


def test_neither_code_nor_cookie_is_stored_and_an_old_link_is_cleaned_up(clock, as_guest):
    code, stored = link_of(as_guest).split("/")[2], str(everything_stored())
    assert len(code) == 22
    assert [each for each in (code, "a-guest", b"a-guest".hex()) if each in stored] == []
    clock.shift(timedelta(minutes=11))
    clean_up()
    assert not DeviceLink.objects.exists()


def test_making_and_guessing_are_limited(clock, as_guest):
    made = [as_guest.post("/accounts/link/").status_code for _ in range(31)]
    guessed = [as_guest.get(f"/continue/{n}/").status_code for n in range(31)]
    assert (made, guessed) == ([200] * 30 + [429], [404] * 30 + [429])


@pytest.mark.parametrize("owner", ["as_ann", "as_guest"])
def test_a_second_tap_on_continue_gets_the_first_ones_answer(request, owner):
    link, replies = link_of(request.getfixturevalue(owner)), []
    for _ in range(2):  # the first reply is lost, cookies and all
        browser = Client()
        browser.cookies["csrftoken"] = "a" * 32
        replies.append(browser.post(link, {"csrfmiddlewaretoken": "a" * 32}))
    first, second = (
        {name: each.value for name, each in reply.cookies.items()} for reply in replies
    )
    assert ([reply.status_code for reply in replies], second) == ([302, 302], first)


def test_sign_out_everywhere_ends_only_that_accounts_sessions(ann, as_ann, bob, client_of):
    phone, as_bob, game = client_of(ann), client_of(bob), play_on(start(ann), turns=1)
    as_ann.post("/accounts/logout/everywhere/")
    assert [name_of(each) for each in (as_ann, phone, as_bob)] == ["", "", "Bob"]
    phone.post("/accounts/login/", {"login": "Ann", "password": PASSWORD})
    assert phone.get(url(game)).status_code == 200


def test_a_visit_renews_a_sign_in_with_one_write_a_day(clock, ann, client):
    def writes():
        with CaptureQueriesContext(connection) as queries:
            reply = client.get("/rules/")
        assert reply.context["user"] == ann
        count = sum(query["sql"].startswith(("UPDATE", "INSERT")) for query in queries)
        assert (settings.SESSION_COOKIE_NAME in reply.cookies) == bool(count)
        return count

    client.post("/accounts/login/", {"login": "Ann", "password": PASSWORD})
    assert writes() == 0
    for _ in range(3):
        clock.shift(timedelta(days=300))
        assert [writes(), writes()] == [1, 0]
    assert client.cookies[settings.SESSION_COOKIE_NAME]["max-age"] == 365 * 24 * 3600
    clock.shift(timedelta(days=366))
    assert (name_of(client), Session.objects.count()) == ("", 1)


@pytest.mark.parametrize("long", ["a" * 2000, "é" * 600, "%" * 1300, "🎲" * 2000], ids=range(4))
def test_an_overlong_next_leads_home(as_guest, client, long):
    query = f"?next=/{quote(long)}"
    made = as_guest.post(f"/accounts/link/{query}")
    assert made.context["qr"]
    assert made.context["address"].endswith("/?next=/")
    assert client.post(link_of(as_guest) + query)["Location"] == "/"


def test_a_link_too_long_for_a_qr_code_is_shown_without_one(as_guest):
    made = as_guest.post("/accounts/link/", headers={"Host": f"testserver:{'0' * 3000}80"})
    assert "Copy the link" in text(made)
    assert "Scan this" not in text(made)
