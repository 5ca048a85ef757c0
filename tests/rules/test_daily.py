from datetime import date, datetime, timedelta

import pytest

from games.rules import daily


def december(*days):
    return {date(2026, 12, day) for day in days}


@pytest.mark.parametrize(
    ("played", "length"),
    [((), 0), ((25,), 1), ((23, 24, 25), 3), ((23, 24), 2), ((22, 23, 25), 1), ((22, 23), 0)],
)
def test_a_streak_counts_days_in_a_row(played, length):
    assert daily.streak(december(*played), date(2026, 12, 25)) == length


def test_only_the_utc_date_matters():
    in_auckland = datetime.fromisoformat("2026-12-26T12:30+13:00")
    assert daily.day_of(in_auckland) == date(2026, 12, 25)
    assert daily.time_to_next(in_auckland) == timedelta(minutes=30)
