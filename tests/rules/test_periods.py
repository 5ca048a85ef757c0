from datetime import UTC, date, datetime, timedelta

import pytest

from games.rules.errors import PeriodNotBegun, PeriodTooEarly, UnknownPeriod
from games.rules.periods import Period, periods_of


@pytest.mark.parametrize(
    ("key", "first", "last"),
    [
        ("2026-W01", "2025-12-29", "2026-01-04"),
        ("2026-W53", "2026-12-28", "2027-01-03"),
        ("2027-W01", "2027-01-04", "2027-01-10"),
        ("2026-02", "2026-02-01", "2026-02-28"),
        ("2028-02", "2028-02-01", "2028-02-29"),
        ("2026-12", "2026-12-01", "2026-12-31"),
    ],
)
def test_a_period_runs_from_its_first_day_to_its_last(key, first, last):
    period = Period.named(f" {key.lower()} ")
    assert (period.key, str(period.first_day), str(period.last_day)) == (key, first, last)


def test_each_day_is_in_one_week_and_one_month_and_they_follow_on():
    for day in (date(2026, 1, 1) + timedelta(days=n) for n in range(800)):
        for period in periods_of(day):
            assert period.first_day <= day <= period.last_day
            assert period.next.first_day - period.last_day == timedelta(days=1)
            assert period.next.previous == period == Period.named(period.key)


@pytest.mark.parametrize(
    "key", ["2027-W53", "2026-W00", "2026-13", "0000-01", "2026", "2026-12-25", "٢٠٢٦-12", ""]
)
def test_an_impossible_period_is_refused(key):
    with pytest.raises(UnknownPeriod):
        Period.named(key)


def test_a_period_exists_once_it_has_had_a_daily_and_closes_with_its_last_day():
    midnight, tick = datetime(2027, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)
    for key in ("2026-W01", "2027-01"):
        Period.named(key).check_exists(midnight)
    for key in ("2027-01", "9999-W52"):
        with pytest.raises(PeriodNotBegun):
            Period.named(key).check_exists(midnight - tick)
    for key in ("2025-W52", "2025-12", "0001-W01"):
        with pytest.raises(PeriodTooEarly):
            Period.named(key).check_exists(midnight)
    one = midnight + timedelta(hours=1)
    assert [Period.named("2026-12").is_closed(at) for at in (one - tick, one)] == [False, True]
