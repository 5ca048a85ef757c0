from datetime import timedelta

import pytest

from games.lib import time
from games.rules import MODES
from tests.factories import abandon, finished, play_on, start
from tests.pages import text, url

MARK = "Daily Still to play today"


def test_each_mode_has_a_line_of_its_own_in_the_menu_and_the_tabs(db, client):
    page = text(client.get("/"))
    assert [page.count(f" {mode.tagline}") for mode in MODES.values()] == [2] * len(MODES)


def test_the_daily_is_marked_until_todays_is_finished(clock, ann, bob, as_ann):
    finished(bob, "daily")
    finished(ann, "daily", day=time.today() - timedelta(days=1))
    abandon(start(ann, "daily"))
    game = start(ann, "daily", roll=True)
    assert MARK in text(as_ann.get("/?mode=rush"))
    play_on(game)
    assert MARK not in text(as_ann.get("/?mode=rush"))
    clock.shift(timedelta(days=1))
    yesterdays = as_ann.get(url(game))
    assert MARK in text(yesterdays)
    assert "data-daily-finished" not in yesterdays.text


@pytest.mark.parametrize("mode", MODES)
def test_the_shield_leads_with_fairness_and_calls_no_daily_random(ann, as_ann, mode):
    ready = as_ann.get(f"/?mode={mode}")
    for page in map(text, (ready, as_ann.get(url(start(ann, mode))))):
        assert "The dice are fair" in page
        assert ("drawn at random" in page) != ("date sets the rolls" in page)
        assert ("date sets the rolls" in page) == MODES[mode].dated
