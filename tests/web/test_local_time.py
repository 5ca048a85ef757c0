from datetime import UTC, datetime

import pytest

from games.web.preferences import ZONE_COOKIE
from tests.factories import finished, start
from tests.pages import csv_rows, exported, text, url


def in_zone(client, zone):
    client.cookies[ZONE_COOKIE] = zone
    return client


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("America/Los_Angeles", "25 Dec 2026, 06:59 your time"),
        ("Asia/Calcutta", "25 Dec 2026, 20:29 your time"),
        *((bad, "25 Dec 2026, 14:59 UTC") for bad in ("", "UTC", "Mars/Base", "../x", "Europe")),
    ],
)
def test_a_games_time_is_the_visitors_own(clock, ann, as_ann, zone, shown):
    clock.move_to(datetime(2026, 12, 25, 14, 59, tzinfo=UTC))
    game = finished(ann)
    assert shown in text(in_zone(as_ann, zone).get(url(game)))
    history = text(as_ann.get("/history/"))
    assert f"Classic · {shown[13:18]}" in history


@pytest.mark.parametrize(
    ("zone", "hour", "day"), [("Pacific/Auckland", 12, 26), ("America/New_York", 2, 24)]
)
def test_filters_and_the_calendar_count_the_visitors_days(clock, ann, as_ann, zone, hour, day):
    clock.move_to(datetime(2026, 12, 25, hour, tzinfo=UTC))
    finished(ann)
    in_zone(as_ann, zone)
    for since, until, found in [
        (f"2026-12-{day}", f"2026-12-{day}", 1),
        ("2026-12-25", "2026-12-25", 0),
        ("0001-01-01", "9999-12-31", 1),
    ]:
        span = {"since": since, "until": until}
        assert len(as_ann.get("/history/", span).context["rows"]) == found
        assert as_ann.get("/stats/", span).context["figures"]["played"] == found
    december = as_ann.get("/stats/").context["year"].months[-1]
    assert f'"shade-1" d="M{day % 7} {day // 7}h0"' in december.dots  # the 1st is a Tuesday
    assert f'"/history/?since=2026-12-{day}&amp;until=2026-12-{day}"' in december.dots


def test_the_daily_keeps_its_date_and_says_when_it_turns_over(clock, ann, as_ann):
    in_zone(as_ann, "Pacific/Auckland")  # where it is already the 26th
    page = text(as_ann.get("/daily/"))
    assert "Daily, 25 Dec 2026" in page
    assert "finish by 26 Dec, 14:00 your time" in page
    assert "comes out at 13:00 your time" in page
    assert "13:00 your time" in text(as_ann.get("/rules/"))
    assert str(start(ann, "daily").date) == "2026-12-25"


def test_exports_and_the_admin_stay_in_utc(clock, ann, as_ann, reviewer, client_of):
    game = finished(ann, "daily")
    before = exported(as_ann), csv_rows(as_ann.get("/history/export.csv"))
    in_zone(as_ann, "Asia/Tokyo")
    assert (exported(as_ann), csv_rows(as_ann.get("/history/export.csv"))) == before
    page = in_zone(client_of(reviewer), "Asia/Tokyo").get(f"/admin/games/game/{game.pk}/change/")
    assert "25 Dec 2026, 12:00" in text(page)


def test_one_visitors_zone_is_not_the_next_ones(clock, as_ann, client):
    in_zone(as_ann, "Asia/Tokyo").get("/daily/")
    assert "comes out at 00:00 UTC" in text(client.get("/daily/"))
