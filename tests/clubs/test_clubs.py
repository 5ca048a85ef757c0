"""Making, joining and leaving a club, its host's tools, and who may see it."""

import re
from datetime import timedelta

import pytest
from django.test import Client

from games.clubs import services as clubs
from games.clubs.urls import club_patterns
from games.lib import time
from games.models import Challenge, Club, Game, Identity, SetAside, User
from tests.clubs.helpers import club_of, crowd, roster, scored
from tests.factories import UserFactory, everything_stored, finished
from tests.pages import text, url
from tests.visitor import PASSWORD

pytestmark = pytest.mark.usefixtures("clock", "db")
DAY = "2026-12-25"
BOBS = {"member": "Bob", "date": DAY}
TOOLS = {
    "rename/": {"name": "Office"},
    "renew/": {},
    "remove/": {"member": "Bob"},
    "hand-over/": {"member": "Bob"},
    "set-aside/": BOBS | {"reason": "Saw my dice"},
    "put-back/": BOBS,
    "delete/": {},
}


@pytest.fixture
def club(ann, bob):
    scored(bob, {time.today(): 200})
    return club_of(ann, bob)


def reads(club):
    boards = ["/daily/", f"/daily/{DAY}/", f"/daily/{DAY}/board.json", "/tables/2026-12/"]
    boards += ["/tables/2026-W52/table.json", "/tables/2026-12/table.csv"]
    own = [url(club, route) for route in ("", "club.json", "leave/")]
    return own + [f"{path}?club={club.uuid}" for path in boards]


def test_the_tests_name_every_route_of_a_club():
    routes = {str(each.pattern) for each in club_patterns}
    assert routes == {*TOOLS, "", "club.json", "leave/", "compare/<str:day>/"}


@pytest.mark.parametrize("visitor", ["former", "stranger", "guest", "nobody", "reviewer", "admin"])
def test_to_anyone_but_a_member_a_club_is_a_404(club, visitor, client_of, as_guest, reviewer):
    cy = UserFactory(is_staff=visitor == "admin", is_superuser=visitor == "admin")
    if visitor == "former":
        clubs.leave(Identity(cy.pk), clubs.join(Identity(cy.pk), club.invite))
    client = {"guest": as_guest, "nobody": Client(), "reviewer": client_of(reviewer)}.get(visitor)
    client = client or client_of(cy)
    before = everything_stored()
    asked = [url(club, route) for route in TOOLS if route != "put-back/"]
    replies = [client.get(path) for path in [*reads(club), *asked]]
    replies += [client.get(url(club, f"compare/{DAY}/?member=Bob"))]
    replies += [client.post(url(club, route), data) for route, data in TOOLS.items()]
    replies += [client.post(url(club, "leave/"))]
    assert {reply.status_code for reply in replies} == {404}
    assert all("isn’t one of your clubs" in reply.text for reply in replies)
    assert not any("Family" in reply.text or club.invite in reply.text for reply in replies)
    for route in ("leave/", "delete/"):
        assert client.post(url(club, route), {"asked": 1}).url == "/friends/"
    assert everything_stored() == before


def test_members_read_everything_and_only_the_host_has_tools(club, as_ann, client_of):
    cy = UserFactory()
    clubs.join(Identity(cy.pk), club.invite)
    as_cy = client_of(cy)
    before = everything_stored()
    for client in (as_ann, as_cy):
        for path in reads(club):
            reply = client.get(path)
            assert reply.status_code == 200, path
            assert reply.getvalue()
    for route, data in TOOLS.items():
        if route != "put-back/":
            assert as_ann.get(url(club, route)).status_code == 200
            assert as_cy.get(url(club, route)).status_code == 403
        assert as_cy.post(url(club, route), data).status_code == 403
    assert everything_stored() == before
    assert ["Host tools" in each.get(url(club)).text for each in (as_ann, as_cy)] == [True, False]


def test_a_club_is_made_once_however_its_name_is_typed_again(as_ann):
    first = as_ann.post("/clubs/", {"name": "  The   Lees "})
    again = as_ann.post("/clubs/", {"name": "the lees"}, follow=True)
    club = Club.objects.get()
    assert first.url == again.request["PATH_INFO"] == f"/clubs/{club.uuid}/"
    assert "You already host a club called The Lees." in text(again)
    assert as_ann.get(url(club, "club.json")).json() == {
        "id": str(club.uuid),
        "name": "The Lees",
        "host": "Ann",
        "members": ["Ann"],
        "invite": f"/clubs/join/{club.invite}/",
    }


@pytest.mark.parametrize(
    ("route", "data", "sentence"),
    [
        ("rename/", {"name": " \u200b "}, "Give the club a name."),
        ("rename/", {"name": "x" * 41}, "at most 40 characters"),
        ("rename/", {"name": "OFFICE"}, "You already host a club called OFFICE."),
        ("remove/", {"member": "ann"}, "You can’t remove yourself."),
        ("hand-over/", {"member": "Cy"}, "Nobody called Cy is in this club."),
        ("hand-over/", {}, "Choose a member."),
        ("set-aside/", BOBS, "Give a reason."),
        ("set-aside/", BOBS | {"reason": "x" * 201}, "at most 200 characters"),
        ("set-aside/", BOBS | {"reason": "x", "date": "soon"}, "Enter a date like"),
        ("set-aside/", BOBS | {"reason": "x", "date": "2026-12-24"}, "Bob has no result for"),
        ("set-aside/", BOBS | {"reason": "x", "date": "9999-12-31"}, "Bob has no result for"),
    ],
)
def test_bad_input_gets_a_sentence_and_writes_nothing(club, ann, as_ann, route, data, sentence):
    club_of(ann, name="Office")
    before = everything_stored()
    reply = as_ann.post(url(club, route), data)
    assert (reply.status_code, sentence in text(reply)) == (422, True)
    assert everything_stored() == before


@pytest.mark.parametrize("route", [*TOOLS, "leave/"])
def test_a_form_sent_twice_ends_where_once_would(club, as_ann, route):
    if route == "put-back/":
        as_ann.post(url(club, "set-aside/"), TOOLS["set-aside/"])
    page = as_ann.get(url(club, "" if route == "put-back/" else route))
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    data, before = hidden | TOOLS.get(route, {}), everything_stored()
    first, once = as_ann.post(url(club, route), data), everything_stored()
    second = as_ann.post(url(club, route), data)
    assert first.url == second.url
    assert before != once == everything_stored()
    assert as_ann.get(second.url).status_code == 200


def test_the_hosts_tools_do_what_they_say(club, as_ann, bob, client_of):
    old, as_bob = club.invite_path, client_of(bob)
    as_ann.post(url(club, "rename/"), {"name": "family"})
    as_ann.post(url(club, "renew/"))
    as_ann.post(url(club, "remove/"), {"member": " BOB "})
    club.refresh_from_db()
    assert (club.name, roster(club)) == ("family", ["Ann*"])
    for dead in (as_bob.get(old), as_bob.post(old)):
        assert (dead.status_code, "may have changed" in dead.text) == (404, True)
    as_bob.post(club.invite_path)
    as_ann.post(url(club, "hand-over/"), {"member": "Bob"})
    assert roster(club) == ["Ann", "Bob*"]


def test_deleting_a_club_takes_its_challenges_and_leaves_the_games(club, as_ann):
    made = as_ann.post("/challenges/", {"mode": "classic", "club": club.uuid})
    as_ann.post(made.url + "play/")
    assert made.url in as_ann.get(url(club)).text
    as_ann.post(url(club, "set-aside/"), TOOLS["set-aside/"])
    as_ann.post(url(club, "delete/"))
    assert [model.objects.count() for model in (Club, Challenge, SetAside, Game)] == [0, 0, 0, 1]


def test_the_longest_standing_member_takes_over_and_an_emptied_club_goes(
    ann, bob, clock, client_of
):
    club, cy = club_of(ann), UserFactory(username="Cy")
    for user in (cy, bob):
        clock.shift(timedelta(minutes=1))
        clubs.join(Identity(user.pk), club.invite)
    assert "Cy will become the host" in text(client_of(ann).get(url(club, "leave/")))
    assert "become the host" not in text(client_of(bob).get(url(club, "leave/")))
    client_of(ann).post(url(club, "leave/"))
    assert roster(club) == ["Cy*", "Bob"]
    client_of(cy).post("/accounts/delete/", {"password": PASSWORD})
    assert roster(club) == ["Bob*"]
    assert "will be deleted" in text(client_of(bob).get(url(club, "leave/")))
    client_of(bob).post("/accounts/delete/", {"password": PASSWORD})
    assert not Club.objects.exists()


def test_opening_an_invite_changes_nothing_and_a_post_joins_once(club, client, client_of):
    as_cy = client_of(UserFactory(username="Cy"))
    before = everything_stored()
    for page in (client.get(club.invite_path), as_cy.get(club.invite_path)):
        assert '<meta property="og:title" content="Join Family on Yacht Dice">' in page.text
        assert str(club.uuid) not in page.text
    assert everything_stored() == before
    replies = [as_cy.post(club.invite_path), as_cy.post(club.invite_path)]
    assert {each.url for each in [*replies, as_cy.get(club.invite_path)]} == {url(club)}
    assert roster(club) == ["Ann*", "Bob", "Cy"]


@pytest.mark.parametrize("way", ["signup", "login"])
def test_a_guest_lands_in_the_club_with_the_daily_they_played(club, guest, as_guest, way):
    game = finished(guest, "daily")
    if way == "login":
        UserFactory(username="Cy")
    form = as_guest.post(club.invite_path).url.replace("signup", way)
    assert "You’ll also join Family." in text(as_guest.get(form))
    fields = {"username": "Cy", "login": "Cy", "password": PASSWORD, "password1": PASSWORD}
    landed = as_guest.post(form, fields, follow=True)
    if landed.request["PATH_INFO"] == (question := "/accounts/guest-games/"):
        assert f"Welcome to {club.name}!" in text(landed)
        landed = as_guest.post(question, {"mine": 1, "next": landed.context["next"]}, follow=True)
    assert landed.request["PATH_INFO"] == url(club)
    assert f"2Cy (you){game.score}" in text(landed)


@pytest.mark.parametrize("onward", ["/rules/", "/rules/{}/", "/clubs/join/other/"])
def test_a_sign_up_that_leads_elsewhere_joins_nothing(club, client, onward):
    client.get(club.invite_path)
    fields = {"username": "Cy", "password1": PASSWORD, "next": onward.format(club.invite)}
    assert client.post("/accounts/signup/", fields).status_code == 302
    assert roster(club) == ["Ann*", "Bob"]


def test_a_guest_is_asked_to_sign_up_before_making_a_club(as_guest):
    assert "members need an account" in text(as_guest.get("/clubs/"))
    assert as_guest.post("/clubs/", {"name": "Office"}).url == "/accounts/signup/?next=/clubs/"
    assert not Club.objects.exists()


def test_a_full_club_takes_nobody_more(club, client, client_of):
    crowd(club, 497)
    last, late = (client_of(UserFactory()) for _ in range(2))
    assert last.post(club.invite_path).url == url(club)
    before = everything_stored()
    assert "This club is full" in text(late.get(club.invite_path))
    assert "full, with 500 members" in text(late.post(club.invite_path))
    assert everything_stored() == before
    fields = {"username": "Cy", "password1": PASSWORD, "next": club.invite_path}
    assert "full, with 500 members" in text(client.post("/accounts/signup/", fields, follow=True))
    assert club.memberships.count() == 500


def test_a_player_can_be_in_twenty_clubs(ann, as_ann, bob):
    for number in range(20):
        club_of(ann, name=str(number))
    invite, before = club_of(bob).invite_path, everything_stored()
    for reply in (as_ann.post("/clubs/", {"name": "More"}), as_ann.post(invite)):
        assert (reply.status_code, "in 20 clubs, which is" in reply.text) == (422, True)
    assert everything_stored() == before


def test_names_and_reasons_stay_text(ann, bob, as_ann, client, clock):
    hostile = '"><script>{x}</script>'
    club = club_of(ann, bob)
    finished(ann, "daily")
    scored(bob, {time.today(): 200})
    as_ann.post(url(club, "rename/"), {"name": f"\u202e{hostile}"})
    as_ann.post(url(club, "set-aside/"), BOBS | {"reason": hostile})
    clock.shift(timedelta(days=1))
    paths = [url(club, route) for route in ("", "leave/", "delete/", "rename/")]
    paths += [f"{each}?club={club.uuid}" for each in (f"/daily/{DAY}/", "/tables/2026-12/")]
    replies = [as_ann.get(path) for path in [*paths, url(Game.objects.get())]]
    replies += [client.get(club.invite_path), client.post(club.invite_path, follow=True)]
    for reply in replies:
        assert "&quot;&gt;&lt;script&gt;{x}" in reply.text
        assert "<script>{x}" not in reply.text
        assert "\u202e" not in reply.text


def test_a_form_sent_twice_says_once_what_it_did(club, as_ann):
    for _ in range(2):
        reply = as_ann.post(f"{club.get_absolute_url()}renew/", {"invite": club.invite})
    assert text(as_ann.get(reply.url)).count("The club has a new link") == 1


def test_a_deactivated_member_does_not_become_the_host(ann, as_ann, bob):
    club = club_of(ann, bob, UserFactory(username="Cy"))
    User.objects.filter(username="Bob").update(is_active=False)
    assert "is deactivated" in text(as_ann.post(url(club, "hand-over/"), {"member": "Bob"}))
    assert "Cy will become the host" in text(as_ann.get(url(club, "leave/")))
    as_ann.post(url(club, "leave/"))
    assert roster(club) == ["Bob", "Cy*"]
