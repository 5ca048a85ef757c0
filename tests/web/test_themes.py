import re

import pytest
from django.test import Client


def dark_styles(client, path="/rules/"):
    """When the page applies the dark theme, or None if never."""
    found = re.search(r'dark[.\w]*css" media="([^"]*)"', client.get(path).text)
    return found and found[1]


@pytest.mark.parametrize(
    ("theme", "media"),
    [(" Dark ", "screen"), ("light", None), ("device", "screen and (prefers-color-scheme: dark)")],
)
def test_a_theme_is_remembered_and_leads_back_to_its_page(db, client, theme, media):
    reply = client.post("/theme/", {"theme": theme}, headers={"Referer": "/history/?page=1"})
    assert reply.url == "/history/?page=1"
    assert dark_styles(client) == dark_styles(client, "/nowhere/") == media


def test_an_unknown_theme_is_the_devices_own(db, client):
    client.cookies["yacht_theme"] = "plaid"
    assert "prefers-color-scheme" in dark_styles(client)


def test_a_theme_never_leads_to_another_site(db, client):
    reply = client.post("/theme/", {"theme": "dark"}, headers={"Referer": "https://example.org/"})
    assert reply.url == "/"


@pytest.mark.parametrize("field", ["theme", "language"])
def test_a_choice_without_cookies_says_that_it_needs_them(db, field):
    ours = {"Origin": "http://testserver"}
    reply = Client(enforce_csrf_checks=True).post(f"/{field}/", {field: "dark"}, headers=ours)
    assert (reply.status_code, "Allow cookies" in reply.text) == (200, True)
    assert Client(enforce_csrf_checks=True).post(f"/{field}/", {field: "dark"}).status_code == 403
