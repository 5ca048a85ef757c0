"""The day streak and its trophy, against a separate count from the log."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from random import Random
from zoneinfo import ZoneInfo

import pytest

from games.lib import time
from games.models import Game, Move
from tests.daily.test_leaderboards import utc
from tests.factories import finished, start
from tests.pages import text, url
from tests.stats.test_overview import shelf


def streak_shown(client):
    return client.get("/daily/").context["month"]["streak"]


def counted_from_the_log():
    """The streak at the end of the latest game."""
    ends = sorted(set(Move.objects.values_list("at", flat=True)))  # a test's game takes no time
    dates = {ends[0].date()}
    for before, end in pairwise(ends):
        if (end.date() - before.date()).days > 1 and end - before >= timedelta(hours=48):
            dates.clear()
        dates.add(end.date())
    return len(dates)


def test_an_evening_game_in_los_angeles_keeps_the_streak(clock, ann, as_ann):
    as_ann.cookies["yacht_zone"] = zone = "America/Los_Angeles"
    for before, (day, hour) in enumerate([(25, 8), (26, 8), (27, 18)]):
        clock.move_to(datetime(2026, 12, day, hour, 28, tzinfo=ZoneInfo(zone)).astimezone(UTC))
        assert streak_shown(as_ann) == before
        game = finished(ann, "daily")
    for path in (url(game), "/daily/"):
        page = text(as_ann.get(path))
        assert "Day streak 3" in page
        assert "Next Daily in 21h 32m, at 16:00 your time" in page
    assert "Day streak 3" in text(as_ann.get("/stats/"))


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_the_streak_and_its_trophy_equal_a_count_from_the_log(clock, ann, as_ann, zone):
    as_ann.cookies["yacht_zone"], random, lengths = zone, Random(zone), {}
    for day in (1, 2, *range(6, 18)):
        local = datetime(2026, 12, day, random.randrange(7, 23), tzinfo=ZoneInfo(zone))
        clock.move_to(local.astimezone(UTC))
        if not Game.objects.filter(date=time.today()).exists():
            game = finished(ann, "daily")
            lengths[str(game.uuid)] = counted_from_the_log()
            assert streak_shown(as_ann) == counted_from_the_log()
    dates = Game.objects.filter(date__day__gt=4).dates("date", "day")
    assert (dates.last() - dates.first()).days >= len(dates), "a date should be missed"
    assert shelf(as_ann)["streak_7"] == next(uuid for uuid in lengths if lengths[uuid] == 7)
    Game.objects.update(imported=True)
    assert streak_shown(as_ann) == counted_from_the_log()


def test_a_streak_that_can_be_bridged_is_not_said_to_hang_on_yesterdays_game(clock, ann, as_ann):
    clock.move_to(utc(24, 12))
    finished(ann, "daily")
    clock.move_to(utc(25, 23, 50))
    start(ann, "daily", roll=True)
    clock.move_to(utc(26, 0, 5))
    page = text(as_ann.get("/daily/"))
    assert ("it still counts" in page, "That keeps your" in page) == (True, False)
