import re
from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.test import Client

from tests.factories import start
from tests.pages import HTMX, text, url


def test_an_oversized_request_gets_a_413(db, client):
    response = client.post("/games/", {"mode": "x" * 70_000})
    assert response.status_code == 413
    assert "limit is 65,536 bytes" in text(response)


@pytest.mark.parametrize("page", ["/", "/history/", "/daily/", "/accounts/", "/admin/", "/nowhere"])
def test_pages_are_private_and_allow_no_inline_script(admin_client, page):
    response = admin_client.get(page)
    assert "private" in response["Cache-Control"]
    assert "script-src 'self';" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_error_pages_are_styled(as_ann):
    as_ann.raise_request_exception = False
    with patch("games.web.views.render", side_effect=ValueError):
        broken = as_ann.get("/rules/")
    pages = [as_ann.get("/admin/login/"), as_ann.get("/nowhere"), broken]
    assert [page.status_code for page in pages] == [403, 404, 500]
    assert all("yacht.css" in page.text and "Back to the game" in page.text for page in pages)
    dice = [re.findall(r'data-face="(.)"', page.text.partition("<main>")[2]) for page in pages]
    assert list(map("".join, dice)) == ["403", "404", "500"]


def test_a_failed_write_is_a_sentence_and_the_game_goes_on(ann, as_ann):
    game = start(ann)
    as_ann.raise_request_exception = False
    with patch("games.lib.sql.insert", side_effect=OperationalError("database or disk is full")):
        failed = as_ann.post(url(game, "roll/"), {"step": 0}, headers=HTMX)
    assert failed.status_code == 503
    assert "its database" in failed.text
    assert as_ann.post(url(game, "roll/"), {"step": 0}, headers=HTMX).status_code == 200
    game.refresh_from_db()
    assert game.log_length == game.moves.count() == 1


def test_the_health_check_reads_the_database_whatever_the_host(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "anything.test"}).status_code == 200
    with patch("django.db.models.QuerySet.exists", side_effect=OperationalError):
        assert client.get("/healthz").status_code == 503


def test_a_wrong_host_or_origin_logs_the_setting_that_fixes_it(db, caplog):
    client = Client(enforce_csrf_checks=True)
    assert client.get("/", headers={"Host": "dice.test"}).status_code == 400
    assert "'dice.test'. If that is this site's address, set YACHT_URL" in caplog.text
    assert client.post("/games/", headers={"Origin": "https://dice.test"}).status_code == 403
    assert "'https://dice.test'. If that is this site's address, set YACHT_URL" in caplog.text


def test_counting_too_many_proxies_logs_the_setting_that_fixes_it(as_ann, settings, caplog):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    as_ann.raise_request_exception = False
    as_ann.post("/games/", {"mode": "classic"}, headers={"X-Forwarded-For": "127.0.0.9"})
    assert "fewer proxies than YACHT_PROXIES" in caplog.text
