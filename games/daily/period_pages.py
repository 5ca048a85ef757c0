"""A week's or a month's leaderboard as a page, as JSON and as CSV."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.utils.translation import gettext as _

from games.daily.leaderboards import PAGE_SIZE
from games.daily.periods import Own, PeriodLeaderboard
from games.daily.places import OwnPlace
from games.lib.formatting import dated, days_between
from games.models import Identity
from games.rules import daily
from games.rules.periods import Period, PeriodPlace, Span
from games.web.downloads import csv_heading, csv_rows

PAST_PERIODS = 6
NAMED_WINNERS = 3
_COLUMNS = ("rank", "name", "total", "days", "wins", "average")


class Winners(NamedTuple):
    period: Period
    title: str
    names: list[str]
    and_others: bool
    total: int


def title(period: Period) -> str:
    if period.span is Span.MONTH:
        return dated(period.first_day, "F Y")
    year, week, _day = period.first_day.isocalendar()
    return _("Week %(week)d, %(year)d") % {"week": week, "year": year}


def period_page(
    leaderboard: PeriodLeaderboard, who: Identity, number: int, now: datetime
) -> dict[str, Any]:
    period, today, page = (
        leaderboard.period,
        daily.day_of(now),
        _paginator(leaderboard).get_page(number),
    )
    own = leaderboard.own(who)
    return {
        "club": leaderboard.club,
        "period": period,
        "title": title(period),
        "dates": days_between(period.first_day, period.last_day),
        "day": min(period.last_day, today),  # its latest Daily, which the tabs lead to
        "is_closed": period.is_closed(now),
        "is_current": today <= period.last_day,
        "previous": period.previous if period.previous.exists(now) else None,
        "next": period.next if period.next.exists(now) else None,
        "size": leaderboard.size,
        "page": page,
        "places": leaderboard.page(page.number),
        "own": own,
        "own_place": _own_place(own, leaderboard) if own else None,
        "winners": _winners(leaderboard, now),
        "past_winners": list(past_winners(leaderboard, now, PAST_PERIODS)),
    }


def _own_place(own: Own, leaderboard: PeriodLeaderboard) -> OwnPlace:
    is_held = not own.why_unlisted
    size = leaderboard.size + (not is_held)
    return OwnPlace(own.place.rank, size, is_held, own.is_tied)


def period_json(leaderboard: PeriodLeaderboard, number: int, now: datetime) -> dict[str, Any]:
    return {
        "period": leaderboard.period.key,
        "closed": leaderboard.period.is_closed(now),
        "page": number,
        "pages": _paginator(leaderboard).num_pages,
        "places": [_row(place) for place in leaderboard.page(number)],
    }


def period_csv(leaderboard: PeriodLeaderboard) -> Iterator[str]:
    yield csv_heading(_COLUMNS)
    for batch in leaderboard.batches():
        yield csv_rows(list(_row(place).values()) for place in batch)


def _row(place: PeriodPlace) -> dict[str, object]:
    return {column: getattr(place, column) for column in _COLUMNS}


def _paginator(leaderboard: PeriodLeaderboard) -> Paginator[int]:
    return Paginator(range(leaderboard.size), PAGE_SIZE)


def _winners(leaderboard: PeriodLeaderboard, now: datetime) -> Winners | None:
    leaders = leaderboard.leaders(NAMED_WINNERS + 1) if leaderboard.period.is_closed(now) else []
    if not leaders:
        return None
    names = [name for name, _ in leaders[:NAMED_WINNERS]]
    and_others = len(leaders) > NAMED_WINNERS
    return Winners(leaderboard.period, title(leaderboard.period), names, and_others, leaders[0][1])


def past_winners(leaderboard: PeriodLeaderboard, now: datetime, periods: int) -> Iterator[Winners]:
    period = leaderboard.period
    for _each in range(periods):
        period = period.previous
        if winners := _winners(leaderboard.for_period(period), now):
            yield winners
