"""The one place that reads the clock."""

from datetime import date, datetime

from django.utils import timezone


def now() -> datetime:
    """The time, cut to the millisecond so that records and dumps lose none of it."""
    moment = timezone.now()
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def today() -> date:
    """Today's date in UTC."""
    return now().date()


def local_day(moment: datetime) -> date:
    """The moment's date in the visitor's zone. A Daily's date is always UTC instead."""
    return timezone.localdate(moment)
