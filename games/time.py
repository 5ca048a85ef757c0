"""The one place that reads the clock."""

from datetime import date, datetime

from django.utils import timezone

from games.rules import daily


def now() -> datetime:
    """To the millisecond, which is all that records and dumps keep: they then lose nothing."""
    moment = timezone.now()
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def today() -> date:
    return daily.day_of(now())


def local_day(moment: datetime) -> date:
    """In the visitor's zone. A Daily's date never is."""
    return timezone.localdate(moment)
