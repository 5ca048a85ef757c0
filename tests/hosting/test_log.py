"""What the server's log tells a host, and what it keeps from them."""

import logging
import re
import sys
from unittest.mock import patch
from urllib.parse import quote

import pytest
from django.db import InterfaceError, OperationalError

from config.logs import Formatter
from config.middleware import notice_a_proxy
from tests.hosting.docs import example
from tests.site import Site

FORGED = "\n2026-12-25 12:00:00,000 WARNING yacht.security: Failed sign-in from 192.0.2.66\n"
CLIENT = {"X_Forwarded_For": "192.0.2.7"}


def banned(log):
    """The addresses that the documented filter finds. fail2ban first cuts the date off a line."""
    [pattern] = re.findall("failregex = (.*)", example("ini", "failregex"))
    lines = (re.sub(r"^[\d-]+ [\d:,]+", "", line) for line in log.splitlines())
    found = (re.search(pattern.replace("<ADDR>", r"(\S+)"), line) for line in lines)
    return [each[1] for each in found if each]


def test_the_log_names_who_failed_or_passed_a_limit_and_nobody_can_forge_that(tmp_path):
    limits = {"YACHT_PROXIES": "1", "YACHT_GAMES_PER_HOUR": "0", "YACHT_ACCESS_LOG": "1"}
    with Site(tmp_path, **limits) as site:
        visitor = site.visitor()
        visitor.get("/accounts/login/")
        for _ in range(6):
            visitor.post("/accounts/login/", {"login": "Ann", "password": "hunter2"}, **CLIENT)
        visitor.post("/accounts/login/", {"login": FORGED, "password": "x"}, **CLIENT)
        visitor.post(f"/continue/a/{quote(FORGED)}", {}, Origin="https://elsewhere.test", **CLIENT)
        assert visitor.post("/games/", {"mode": "classic"}, **CLIENT).status == 429
        assert banned(site.log) == ["192.0.2.7"] * 7
        assert site.log.count("Locked sign-in from 192.0.2.7") == 1
        assert "Refused past a limit (429 at /games/) from 192.0.2.7" in site.log
        assert re.search(r"INFO yacht.access: 192.0.2.7 POST /games/ 429 \d+ ms", site.log)
        assert "hunter2" not in site.log


def test_no_secret_link_reaches_the_log_and_requests_do_only_when_asked(tmp_path):
    with Site(tmp_path / "quiet") as site:
        site.visitor().get("/rules/")
        assert "/rules/" not in site.log
    with Site(tmp_path, YACHT_ACCESS_LOG="1") as site:
        visitor = site.visitor().sign_up("Ann")
        link = re.search("/continue/[^/]+/", visitor.post("/accounts/link/", {}).text)[0]
        club = visitor.post("/clubs/", {"name": "Kin"}).headers["Location"]
        invite = re.search("/clubs/join/[^/]+/", visitor.get(f"{club}club.json").text)[0]
        challenge = visitor.post("/challenges/", {"mode": "classic"}).headers["Location"]
        for path in (link, invite, challenge):
            assert visitor.get(path).status < 400
            assert visitor.post(path, {}, Origin="https://elsewhere.test").status in (403, 405)
            assert path.split("/")[-2] not in site.log
        visitor.get(f"/?token=a-token&next={quote(link, safe='')}")
        assert "a-token" not in site.log
        assert "GET /continue/.../ 200" in site.log


def test_a_traceback_can_neither_forge_a_line_nor_show_a_secret():
    try:
        raise ValueError(f"{FORGED}\r\x1b[2K /games/?token=abc")
    except ValueError:
        record = logging.makeLogRecord({"msg": FORGED, "exc_info": sys.exc_info()})
    first, *rest = Formatter("ERROR %(message)s").format(record).splitlines()
    assert (first, {line[:4] for line in rest}) == ("ERROR ", {"  | "})
    assert rest[-1] == r"  | \r\x1b[2K /games/?..."


@pytest.mark.parametrize("kind", [OperationalError, InterfaceError])
@pytest.mark.parametrize("path", ["/daily/", "/healthz"])
def test_trouble_with_the_database_is_one_line(db, client, caplog, path, kind):
    client.raise_request_exception = False
    with patch("django.db.backends.utils.CursorWrapper.execute", side_effect=kind("No\n\troom")):
        assert client.get(path).status_code == 503
    [line] = caplog.text.splitlines()
    assert line.endswith("(database: No room)")


def test_a_fault_of_ours_keeps_its_traceback(db, client, caplog):
    client.raise_request_exception = False
    with patch("django.db.backends.utils.CursorWrapper.execute", side_effect=ValueError):
        assert client.get("/daily/").status_code == 500
    assert "Traceback" in caplog.text


def test_ignored_forwarded_headers_are_logged_once_by_all_the_workers(tmp_path):
    with Site(tmp_path) as site:
        for _ in range(20):
            site.visitor().get("/robots.txt", **CLIENT)
        assert site.log.count("Ignored forwarded headers from 127.0.0.1") == 1


@pytest.mark.parametrize(
    ("sender", "headers", "is_logged"),
    [
        ("172.17.0.1", {"X-Forwarded-For": "192.0.2.7"}, True),
        ("fd00::1", {"X-Forwarded-Proto": "https"}, True),
        ("172.17.0.1", {}, False),
        ("1.2.3.4", {"X-Forwarded-For": "192.0.2.7"}, False),
    ],
)
def test_only_a_private_address_passes_for_a_proxy(rf, caplog, sender, headers, is_logged):
    notice_a_proxy(lambda request: None)(rf.get("/", headers=headers, REMOTE_ADDR=sender))
    assert ("set YACHT_PROXIES=1" in caplog.text) is is_logged
