"""YACHT_URL alone decides the site's address, whatever a request says."""

import re
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import clear_script_prefix

from config import environment
from config.bodies import Application
from tests.site import Site

CLAIMS = {
    "SCRIPT_NAME": "/rules",
    "PATH_INFO": "/elsewhere",
    "SCRIPT_URL": "/elsewhere/",
    "REMOTE_ADDR": "elsewhere",
    "X-Forwarded-Host": "elsewhere.example",
    "X-Forwarded-Prefix": "/elsewhere",
    "X-Forwarded-Port": "1",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Protocol": "ssl",
    "X-Forwarded-Ssl": "on",
    "Forwarded": "host=elsewhere.example;proto=https",
}


def links(reply):
    return reply.status, re.findall(r'(?:href|src|action|content)="((?:/|http)[^"]*)', reply.text)


def test_no_header_changes_its_own_links_or_a_later_visitors(tmp_path):
    with Site(tmp_path, YACHT_WORKERS="1") as site:
        first = site.visitor().request("GET", "/rules/", None, CLAIMS)
        later = site.visitor().get("/rules/")
    assert 'href="/history/"' in later.text
    assert links(first) == links(later)


def test_a_script_name_in_the_servers_environment_is_ignored(tmp_path):
    with Site(tmp_path, SCRIPT_NAME="/h", YACHT_WORKERS="1") as site:
        assert 'href="/history/"' in site.visitor().get("/rules/").text


@pytest.mark.parametrize("key", ["SCRIPT_NAME", "SCRIPT_URL", "REDIRECT_URL"])
def test_another_wsgi_server_cannot_move_the_links(transactional_db, rf, key):
    reply = Application()(rf.get("/rules/").environ | {key: "/elsewhere"}, lambda *head: None)
    reply.close()
    clear_script_prefix()
    assert reply.status_code == 200
    assert b"/elsewhere" not in reply.content


@pytest.mark.parametrize(
    ("url", "sends_hsts"),
    [
        ("https://localhost", True),
        ("https://localhost/yacht", False),
        ("https://localhost:8443", False),
    ],
)
def test_hsts_is_sent_only_by_a_site_that_has_its_host_to_itself(tmp_path, url, sends_hsts):
    with Site(tmp_path, YACHT_URL=url, YACHT_PROXIES="1", YACHT_WORKERS="1") as site:
        reply = site.visitor().get(f"{urlsplit(url).path}/rules/", X_Forwarded_Proto="https")
    assert (reply.status, "Strict-Transport-Security" in reply.headers) == (200, sends_hsts)
    assert "no issues" in site.run("check", "--deploy", "--fail-level=WARNING").stdout


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("https://Würfel.example/Yacht", "https://xn--wrfel-kva.example/Yacht"),
        ("https://wu\u0308rfel.example:8443", "https://xn--wrfel-kva.example:8443"),
        ("https://xn--wrfel-kva.example", "https://xn--wrfel-kva.example"),
        ("https://straße.example", "https://xn--strae-oqa.example"),
        ("https://पासा.example", "https://xn--n2b2arb.example"),
        ("https://example.org.", "https://example.org"),
        ("https://example.org:0443", "https://example.org"),
        ("http://[0:0:0:0:0:0:0:1]:8000", "http://[::1]:8000"),
        ("http://127.0.0.1:80", "http://127.0.0.1"),
    ],
)
def test_a_public_address_is_spelled_as_browsers_send_it(monkeypatch, typed, sent):
    monkeypatch.setenv("YACHT_URL", typed)
    assert environment.public_url("YACHT_URL").geturl() == sent


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("https://my_yacht.example", "underscore"),
        ("https://mein_würfel.example", "underscore"),
        ("https://yacht..example", "host"),
        ("https://yacht dice.example", "host"),
        ("https://☃.example", "xn--"),
        ("http://127.1", "host"),
        ("http://[1:2]", "host"),
        ("https://example.org:0", "port"),
        ("https://example.org:65536", "port"),
    ],
)
def test_an_address_that_cannot_work_is_refused_with_the_reason(monkeypatch, typed, reason):
    monkeypatch.setenv("YACHT_URL", typed)
    with pytest.raises(ImproperlyConfigured, match=f"YACHT_URL.*{reason}"):
        environment.public_url("YACHT_URL")


def test_an_internationalised_host_takes_forms_and_is_named_in_links_and_mail(tmp_path):
    host = "xn--wrfel-kva.example"
    settings = {"YACHT_URL": "https://würfel.example", "YACHT_PROXIES": "1", "YACHT_WORKERS": "1"}
    with Site(tmp_path, EMAIL_URL=f"filemail:///{tmp_path}/mail", **settings) as site:
        visitor = site.visitor()
        visitor.origin, plain = f"https://{host}", visitor.headers
        visitor.headers = lambda **more: plain(Host=host, X_Forwarded_Proto="https", **more)
        assert visitor.get("/").status == 200
        visitor.sign_up("Ann", email="ann@example.org")
        club = visitor.post("/clubs/", {"name": "Family"}).headers["Location"]
        assert f"https://{host}/clubs/join/" in visitor.get(club).text
        visitor.post("/accounts/password/reset/", {"email": "ann@example.org"})
    [mail] = (tmp_path / "mail").iterdir()
    assert f"From: yacht@{host}" in mail.read_text()
    assert f"https://{host}/accounts/password/reset/key/" in mail.read_text()


def test_two_sites_on_one_host_keep_each_others_players(tmp_path_factory):
    with (
        Site(tmp_path_factory.mktemp("one"), YACHT_WORKERS="1") as one,
        Site(tmp_path_factory.mktemp("other"), YACHT_WORKERS="1") as other,
    ):
        here, there = one.visitor(), other.visitor()
        there.cookies = here.cookies  # as a browser shares them between ports
        as_guest = there.start()
        here.start()
        here.sign_up("Ann")
        assert there.get(as_guest).status == 200

        there.sign_up("Bob")
        assert [each.get("/accounts/").status for each in (here, there)] == [200, 200]
        for each in (there, here):
            each.post("/accounts/switch/", {"player": "guest"})
        assert "Ann" in here.get("/accounts/switch/").text
        assert "Bob" in there.get("/accounts/switch/").text
