"""Who runs the site, what search engines may list, and the Daily's reminder."""

import re
from datetime import datetime, timedelta
from urllib.robotparser import RobotFileParser

import pytest
from icalendar import Calendar

from games.challenges import services as challenges
from games.history import services as history_services
from games.rules import MODES
from tests.clubs.helpers import club_of
from tests.factories import finished, identity
from tests.pages import text, url
from tests.site import ROOT


@pytest.mark.parametrize("page", ["/about/", "/accounts/password/reset/", "/accounts/signup/"])
def test_the_admin_is_named_only_where_the_host_has_said_how(db, client, settings, page):
    settings.SIGNUPS = "closed"
    assert "Contact the admin" not in text(client.get(page))
    settings.CONTACT = "mailto:host@example.org"
    link = 'Contact the admin at <a href="mailto:host@example.org">host@example.org</a>.'
    assert link in client.get(page).text


def test_every_page_that_sends_a_player_to_the_admin_says_how():
    sources = [file.read_text() for file in (ROOT / "templates").rglob("*.html")]
    asking = [
        source for source in sources if re.search("site’s admin|(ask|Give) the admin", source)
    ]
    assert asking
    assert [source for source in asking if "{% contact %}" not in source] == []


def test_about_leads_to_the_deletion(as_ann, client):
    assert "/accounts/delete/" in as_ann.get("/about/").text
    assert "/about/" in client.get("/rules/").text


def test_about_offers_only_an_export_that_holds_something(ann, as_ann, client):
    def offered(browser):
        return re.findall(r"/history/export\.(\w+)", browser.get("/about/").text)

    assert offered(as_ann) == ["json"]
    finished(ann)
    assert offered(as_ann) == ["csv", "json"]
    as_ann.post("/accounts/logout/")
    assert offered(as_ann) == offered(client) == []
    client.get("/practice/sets/")
    client.post("/practice/sets/")
    assert offered(client) == ["json"]


def test_only_public_pages_are_for_search_engines(ann, client):
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    challenge = challenges.on_fresh_dice(identity(ann), MODES["classic"])
    for link in (
        url(challenge),
        club_of(ann).invite_path,
        "/history/",
        url(history_services.share(finished(ann))),
    ):
        assert robots.can_fetch("*", link)  # or its noindex would go unread
        assert client.get(link)["X-Robots-Tag"] == "noindex, nofollow"
    for page in ("/", "/rules/"):
        assert (robots.can_fetch("*", page), "X-Robots-Tag" in client.get(page)) == (True, False)


def test_a_reminder_repeats_daily_at_the_local_hour_and_carries_no_token(clock, db, client):
    assert 'action="/daily/reminder.ics"' in client.get("/daily/").text
    client.cookies["yacht_zone"] = "Pacific/Auckland"  # where it is already the 26th
    reply = client.get("/daily/reminder.ics", {"hour": " 07 ", "token": "secret"})
    calendar = Calendar.from_ical(reply.content)
    [event], [zone] = calendar.walk("VEVENT"), calendar.walk("VTIMEZONE")
    assert event["dtstart"].dt == datetime.fromisoformat("2026-12-26T07:00+13:00")
    assert event["dtstart"].params["tzid"] == zone["tzid"] == "Pacific/Auckland"
    assert zone.walk("STANDARD")[0]["tzoffsetto"].td == timedelta(hours=12)
    assert (event["rrule"]["freq"], event["url"]) == (["DAILY"], "http://testserver/?daily=1")
    assert event.walk("VALARM")[0]["trigger"].dt == timedelta()
    assert "Hour: choose one from 0 to 23." in text(client.get("/daily/reminder.ics?hour=24"))
    del client.cookies["yacht_zone"]
    assert "DTSTART:20261225T180000Z" in client.get("/daily/reminder.ics").text
