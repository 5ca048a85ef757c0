from datetime import date, datetime, timedelta

import pytest

from games.rules import daily


def moment(text):
    return datetime.fromisoformat(f"2026-12-{text}Z")


@pytest.mark.parametrize(
    ("ended", "now", "in_play", "length"),
    [
        ("", "25T12", None, 0),
        ("23T00 24T23 25T01", "25T12", None, 3),
        ("22T12 23T12", "25T11:59", None, 2),
        ("22T12 23T12", "25T12", None, 0),
        ("22T12 23T12 25T11:59", "25T20", None, 3),
        ("22T12 23T12 25T12", "25T20", None, 1),
        ("23T01 23T12 25T11 25T19", "25T20", None, 2),  # the nearest two games decide
        ("19T12 21T11 23T10 25T09", "25T20", None, 4),
        ("22T23:59 25T00", "25T12", None, 1),
        ("23T12 24T00", "26T00:30", None, 0),
        ("23T12 24T00", "26T00:30", 25, 2),
        ("23T12 24T00 26T00:20", "26T00:30", 25, 3),
        ("23T12", "26T00:30", 25, 0),
    ],
)
def test_a_streak_bridges_one_date_between_games_under_48_hours_apart(ended, now, in_play, length):
    moments = [*map(moment, ended.split())]
    ends = {day.date(): [each for each in moments if each.day == day.day] for day in moments}
    assert daily.streak(ends, moment(now), in_play=in_play and date(2026, 12, in_play)) == length


def test_only_the_utc_date_matters():
    in_auckland = datetime.fromisoformat("2026-12-26T12:30+13:00")
    assert daily.day_of(in_auckland) == date(2026, 12, 25)
    assert daily.time_to_next(in_auckland) == timedelta(minutes=30)
