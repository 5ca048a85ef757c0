from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.test import Client

from games.models import DailyBoard, Mistake
from games.urls import game_patterns
from tests.factories import finished, start
from tests.pages import HTMX, text, url

NASTY = ["\0", "a\0b", "9" * 30, "9" * 5000, "-1", "1e999", "x" * 5000, "²", "%", "'\"<", "😀", " "]
FIELDS = {  # by the start of the path, first match
    "/admin/games/user/": "q p o _selected_action index id__exact groups__id__exact",
    "/admin/": "q p o page sort reason status player date__year started_at__gte _selected_action",
    "/accounts/": "next login username email password password1 oldpassword listed",
    "/games/": "mode date name replace step hold category",
    "/": "mode date page status since until sort step hold category",
}


def fields_of(page):
    return next(names for prefix, names in FIELDS.items() if page.startswith(prefix)).split()


@pytest.fixture
def every_page(ann):
    ann.is_staff = ann.is_superuser = True
    ann.save()
    done, game = finished(ann, "daily"), start(ann, roll=True)
    day = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/"
    return [
        *("/", "/games/", "/history/", "/stats/", "/daily/", f"/daily/{done.date}/board.json"),
        *(url(game, str(pattern.pattern)) for pattern in game_patterns),
        f"/practice/{Mistake.objects.first().pk}/",
        *(f"/accounts/{page}/" for page in ("listing", "email", "delete", "password/change")),
        *(f"/admin/games/{name}/" for name in ("game", "player", "dailyboard", "removal", "user")),
        *(f"{day}change/", f"/admin/games/game/{done.pk}/remove/"),
    ]


@pytest.mark.parametrize("value", NASTY, ids=lambda value: ascii(value[:6]) + str(len(value)))
def test_no_value_in_any_field_gives_a_500(every_page, as_ann, settings, value):
    settings.ACCOUNT_RATE_LIMITS = False
    settings.CAN_SEND_EMAIL = True
    sane = {"step": 1, "mode": "two_player", "action": "audit", "_selected_action": 1}
    entrances = [f"/accounts/{page}/" for page in ("login", "signup", "password/reset")]
    for client, pages in ((as_ann, every_page), (Client(), entrances)):
        for page in pages:
            for field in fields_of(page):
                assert client.get(page, {field: value}).status_code < 500
                assert client.post(page, sane | {field: value}).status_code < 500
    for page in ("/daily/{}/", "/practice/{}/", "/admin/games/game/{}/change/", "/?token={}"):
        assert as_ann.get(page.format(value)).status_code < 500
    for page in ("/admin/games/game/{}/remove/", "/accounts/password/reset/key/{}-a/"):
        assert as_ann.get(page.format(value)).status_code < 500


def test_an_oversized_request_gets_a_413(db, client):
    response = client.post("/games/", {"mode": "x" * 70_000})
    assert response.status_code == 413
    assert "65,536 byte limit" in text(response)


@pytest.mark.parametrize("page", ["/", "/history/", "/daily/", "/accounts/", "/admin/", "/nowhere"])
def test_pages_are_private_and_allow_no_inline_script(admin_client, page):
    response = admin_client.get(page)
    assert "private" in response["Cache-Control"]
    assert "script-src 'self';" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_error_pages_are_styled(as_ann):
    as_ann.raise_request_exception = False
    with patch("games.views.pages.render", side_effect=ValueError):
        broken = as_ann.get("/rules/")
    pages = [as_ann.get("/admin/login/"), as_ann.get("/nowhere"), broken]
    assert [page.status_code for page in pages] == [403, 404, 500]
    assert all("yacht.css" in page.text and "Back to the table" in page.text for page in pages)


def test_a_failed_write_is_a_sentence_and_the_game_goes_on(ann, as_ann):
    game = start(ann)
    as_ann.raise_request_exception = False
    with patch("games.sql.insert", side_effect=OperationalError("database or disk is full")):
        failed = as_ann.post(url(game, "roll/"), {"step": 0}, headers=HTMX)
    assert failed.status_code == 503
    assert "Your game is safe" in failed.text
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
