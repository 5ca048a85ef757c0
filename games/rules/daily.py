"""The Daily's calendar. Only UTC matters."""

from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

from games.rules.errors import NoSuchDaily

FIRST_DAY = date(2026, 1, 1)
DAY = timedelta(days=1)
GRACE = timedelta(hours=1)  # lets a game begun just before midnight be finished
BRIDGE = 2 * DAY  # games on two local days in a row end less than this far apart, in any zone


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def seed_of(day: date) -> str:
    return day.isoformat()


def opens_at(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def closes_at(day: date) -> datetime:
    return opens_at(day + DAY) + GRACE


def is_closed(day: date, now: datetime) -> bool:
    return now >= closes_at(day)


def stage_of(day: date, now: datetime) -> str:
    if day == day_of(now):
        return "today"
    return "closed" if is_closed(day, now) else "closing"


def next_opens_at(now: datetime) -> datetime:
    return opens_at(day_of(now) + DAY)


def time_to_next(now: datetime) -> timedelta:
    return next_opens_at(now) - now


def exists(day: date, now: datetime) -> bool:
    return FIRST_DAY <= day <= day_of(now)


def check_exists(day: date, now: datetime) -> None:
    if not exists(day, now):
        raise NoSuchDaily(first=FIRST_DAY)


class Late(StrEnum):
    """Why a game missed its day's leaderboards."""

    STARTED = "started"  # on a later day, from the archive
    FINISHED = "finished"  # after the day closed
    JOINED = "joined"  # came from a guest to an account after the day closed
    IMPORTED = "imported"  # came from a file


def why_late(day: date, started_at: datetime, ended_at: datetime) -> Late | None:
    if day_of(started_at) != day:
        return Late.STARTED
    return Late.FINISHED if ended_at > closes_at(day) else None


def in_time(day: date, started_at: datetime, ended_at: datetime) -> bool:
    """Whether a finished game counts for its day's leaderboards and for the streak."""
    return why_late(day, started_at, ended_at) is None


def streak(
    ends: Mapping[date, Collection[datetime]], now: datetime, *, in_play: date | None = None
) -> int:
    """Counts the day streak, given when each date's games were finished in time.

    It bridges one missed date, which adds nothing, if the games on either side ended less than
    `BRIDGE` apart. Today and the day `in_play` can still be finished now, so neither breaks it.
    """
    today = day_of(now)

    def ends_on(day: date) -> Collection[datetime]:
        return ends.get(day) or ([now] if day in (today, in_play) else [])

    day, length = today, 0
    while later := ends_on(day):
        length += bool(ends.get(day))
        day -= DAY
        if not ends_on(day) and any(min(later) - end < BRIDGE for end in ends_on(day - DAY)):
            day -= DAY
    return length


def still_open_day(now: datetime) -> date | None:
    """Yesterday, for as long as its games can still be finished in time."""
    yesterday = day_of(now) - DAY
    return None if is_closed(yesterday, now) else yesterday
