"""The overview: skill over the months, bests, a year's calendar, and trophies."""

from calendar import monthrange
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.core.addresses import Addresses
from games.core.games import games_of
from games.daily.queries import last_chance_game
from games.lib import time
from games.lib.formatting import dated, instant
from games.models import Identity
from games.rules import Refusal, daily
from games.solver.skill import LEAST_SHOWN, LEVELS, level_of, shown, skill_of
from games.solver.trophies import TROPHIES
from games.stats import queries, skill
from games.stats.days import Day, as_times
from games.stats.skill import progress
from games.stats.sums import Sums
from games.web import charts

_BUSY = 3  # games in a day, for the strongest colour


class NoSuchYear(Refusal):
    sentence = "Your record doesn’t include that year. It runs from {first} to {last}."


class CalendarMonth(NamedTuple):
    first_day: date
    days_played: int
    dots: SafeString  # one for each day, on a grid of 7 by 6


class Year(NamedTuple):
    number: int
    earlier: int | None
    later: int | None
    days_played: int
    months: list[CalendarMonth]


def year_of(
    days: Mapping[date, Day], number: int | None, today: date, addresses: Addresses
) -> Year | None:
    """The calendar of that year or of this one, or None before any game."""
    first, last = min([*days, today]).year, today.year
    number = last if number is None else number
    if not first <= number <= last:
        raise NoSuchYear(first=first, last=last)
    games = {day: each.finished for day, each in days.items() if each.finished}
    if not games:
        return None
    months = [_month(date(number, month, 1), games, addresses) for month in range(1, 13)]
    earlier, later = (year if first <= year <= last else None for year in (number - 1, number + 1))
    return Year(number, earlier, later, sum(month.days_played for month in months), months)


def _month(first_day: date, games: Mapping[date, int], addresses: Addresses) -> CalendarMonth:
    """Draws a month's dots, in Python for speed. Each day with a game leads to History."""
    weekday, length = monthrange(first_day.year, first_day.month)
    history = escape(addresses.page("history")) + ("&amp;" if addresses.token else "?")
    idle, links = "", []
    for square in range(weekday, weekday + length):
        day, (y, x) = first_day.replace(day=square - weekday + 1), divmod(square, 7)
        if day not in games:
            idle += f"M{x} {y}h0"
            continue
        links.append(
            f'<a href="{history}since={day}&amp;until={day}" tabindex="-1">'
            f'<title>{day.day}</title><rect x="{x}" y="{y}" width="1" height="1"/>'
            f'<path class="shade-{min(games[day], _BUSY)}" d="M{x} {y}h0"/></a>'
        )
    dots = SafeString(f'<path class="shade-0" d="{idle}"/>{"".join(links)}')
    return CalendarMonth(first_day, len(links), dots)


class Month(NamedTuple):
    first_day: date
    games: int
    skill: float


def overview_page(who: Identity, sums: Sums, year: int | None, token: str) -> dict[str, Any]:
    """Raises NoSuchYear for a year outside the player's record."""
    games, addresses = games_of(who), Addresses(token=token)
    days, own, now = _in_order(sums), sums.shelf, sums.now
    in_play = game.date if (game := last_chance_game(who, now)) else None
    months = _months(days)
    points = [(each, _history_of(each.first_day, addresses)) for each in months]
    has_line = len(months) > 1 and any(shown(each.skill) for each in months)
    trophies = [(trophy, own.earned.get(trophy)) for trophy in TROPHIES]
    return {
        "progress": progress(skill.costs(games)),
        "window": skill.WINDOW,
        "levels": LEVELS,
        "chart": _chart(points, min(days), time.local_day(now)) if has_line else None,
        "least_shown": LEAST_SHOWN,
        "months": [(_name(each), _figure(each), address) for each, address in points[::-1]],
        "played": sum(day.finished for day in days.values()),
        "yachts": sum(day.yachts for day in days.values()),
        "streak": daily.streak(as_times(sums.daily_ends), now, in_play=in_play),
        "bests": _one_for_each_mode(queries.groups_played(sums.totals)),
        "year": year_of(days, year, time.local_day(now), addresses),
        "trophies": sorted(trophies, key=lambda each: each[1] is None),  # the earned ones first
        "earned": len(own.earned),
        "shelf_is_whole": own.is_whole,
    }


def overview_json(who: Identity, sums: Sums) -> dict[str, Any]:
    costs, own = skill.costs(games_of(who)).recent, sums.shelf
    level = level_of(costs)
    return {
        "skill": skill_of(fmean(costs)) if costs else None,
        "level": level.key if level else None,
        "games": len(costs),
        "months": [
            {"month": f"{each.first_day:%Y-%m}", "games": each.games, "skill": each.skill}
            for each in _months(_in_order(sums))
        ],
        "trophies": [
            {"key": trophy.key, "game": str(earned.game), "earned_at": instant(earned.at)}
            for trophy, earned in own.earned.items()
        ],
        "trophies_pending": not own.is_whole,
    }


def _one_for_each_mode(
    played: Sequence[tuple[queries.Group, queries.Totals]],
) -> list[tuple[queries.Group, queries.Totals]]:
    """Keeps the main group of each mode in the picker. Its page leads to the others."""
    main: dict[str, tuple[queries.Group, queries.Totals]] = {}
    for group, totals in played:
        main.setdefault(min(group.mode.interchangeable_keys), (group, totals))
    return list(main.values())


def _in_order(sums: Sums) -> dict[date, Day]:
    return {date.fromisoformat(key): day for key, day in sorted(sums.days.items())}


def _months(days: Mapping[date, Day]) -> list[Month]:
    """The months that have a game whose choices count."""
    months = []
    counted = (day for day, each in days.items() if each.counted)
    for first_day, group in groupby(counted, key=lambda day: day.replace(day=1)):
        in_month = [days[day] for day in group]
        games, cost = sum(day.counted for day in in_month), sum(day.cost for day in in_month)
        months.append(Month(first_day, games, skill_of(cost / games)))
    return months


def _name(month: Month) -> str:
    return dated(month.first_day, "F Y")


def _figure(month: Month) -> int | str:
    return shown(month.skill) or _("Warming up")


def _history_of(first_day: date, addresses: Addresses) -> str:
    return addresses.page("history", month=f"{first_day:%Y-%m}")


def _chart(months: Sequence[tuple[Month, str]], since: date, today: date) -> charts.Chart:
    """Charts skill on an axis with a slot for every month, played or not."""
    first, last = (12 * day.year + day.month - 1 for day in (since, today))
    slots = max(last - first, 1) + 1
    scale = charts.Scale.around([each.skill for each, _address in months])

    def x_of(day: date) -> float:
        return 100 * (12 * day.year + day.month - 1 - first + 0.5) / slots

    step = next(step for step in (1, 2, 3, 6, 12, 24, 60, 1200) if slots <= 4 * step)
    ticks = [date(each // 12, each % 12 + 1, 1) for each in range(first, first + slots, step)]
    form = "M" if since.year == today.year else "M Y"
    spots = [(x_of(each.first_day), scale.y(each.skill)) for each, _address in months]
    return charts.Chart(
        scale.labels(),
        [charts.Label(charts.percent(x_of(day)), dated(day, form)) for day in ticks],
        line=charts.path(spots),
        points=[
            charts.Point(
                charts.percent(x), charts.percent(y), f"{_name(each)}: {_figure(each)}", address
            )
            for (x, y), (each, address) in zip(spots, months, strict=True)
        ],
    )
