"""The stats page's pictures, each with the same figures as text."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple, TypedDict

from django.forms import Form

from games.models import Game
from games.presenters import charts
from games.queries.stats import Choices, Figures, Group, Recent
from games.rules import Mode
from games.rules.dice import FACES
from games.solver import optimal_average
from games.solver.averages import category_averages


class Trend(NamedTuple):
    chart: charts.Chart
    window: int
    games: int
    rows: list[tuple[str, str]]


class CategoryLine(NamedTuple):
    name: str
    amount: float
    bar: str
    zero_rate: float = 0
    best_play: float | None = None
    best_play_at: str = ""  # along the bar


class DaysPlayed(TypedDict):
    chart: charts.Chart
    weeks: int
    last: date
    rows: list[tuple[str, int]]


class FacesRolled(TypedDict):
    chart: charts.Chart
    rows: list[tuple[str, int]]
    rolled: int
    expected: float
    spread: float


class ChoiceFigures(TypedDict):
    games: int
    cost: float
    luck: float
    share_best: float
    cost_trend: Trend
    luck_trend: Trend
    by_kind: list[CategoryLine]
    by_category: list[CategoryLine]


class Pictures(TypedDict, total=False):
    """The stats page's charts. Each is left out until there are games to draw it from."""

    days: DaysPlayed
    faces: FacesRolled
    scores: Trend
    histogram: charts.Histogram
    categories: list[CategoryLine]
    choices: ChoiceFigures


class StatsPage(Pictures):
    group: Group
    dates: Form
    since: str
    until: str
    bests: list[tuple[Group, Game | None]]
    figures: Figures
    window: int


def pictures(recent: Recent, mode: Mode, today: date) -> Pictures:
    found: Pictures = {}
    if recent.days:
        found["days"] = _days(recent.days, today)
    if any(map(any, recent.faces)):
        found["faces"] = _faces(recent.faces)
    if recent.scores:
        found["scores"] = _trend(recent.scores, _best_play(mode))
        found["histogram"] = charts.histogram(Counter(recent.scores))
        found["categories"] = _categories(recent.points, mode)
    if recent.choices:
        found["choices"] = _choices(recent.choices, mode)
    return found


def _best_play(mode: Mode) -> tuple[float, str] | None:
    average = optimal_average(mode.card)
    return (average, f"Best play’s average, {average:.1f}") if mode.has_review else None


def _trend(values: Sequence[float], reference: tuple[float, str] | None) -> Trend:
    window = 10 if len(values) <= 200 else 50
    size = charts.round_step(len(values), parts=20)
    rows = []
    for first in range(0, len(values), size):
        run = values[first : first + size]
        name = f"{first + 1} to {first + len(run)}" if len(run) > 1 else str(first + 1)
        rows.append((name, f"{fmean(run):.1f}"))
    return Trend(charts.over_time(values, window, reference), window, len(values), rows)


def _days(days: list[date], today: date) -> DaysPlayed:
    start = charts.calendar_start(today)
    games = Counter(day for day in days if day >= start)
    return {
        "chart": charts.calendar(games, today),
        "weeks": charts.CALENDAR_WEEKS,
        "last": today,
        "rows": [(day.isoformat(), count) for day, count in sorted(games.items(), reverse=True)],
    }


def _faces(games: list[list[int]]) -> FacesRolled:
    counts = [sum(column) for column in zip(*games, strict=True)]
    rolled = sum(counts)
    expected = rolled / len(FACES)
    rows = list(zip(map(str, FACES), counts, strict=True))
    return {
        "chart": charts.bars(rows, (expected, "")),
        "rows": rows,
        "rolled": rolled,
        "expected": expected,
        "spread": 2 * (rolled * 5 / 36) ** 0.5,  # two standard deviations
    }


def _with_bars(amounts: dict[str, float]) -> list[CategoryLine]:
    most = max(amounts.values(), default=0) or 1
    return [CategoryLine(name, n, charts.percent(100 * n / most)) for name, n in amounts.items()]


def _categories(games: list[dict[str, int]], mode: Mode) -> list[CategoryLine]:
    points = {each: [game.get(each.key, 0) for game in games] for each in mode.categories}
    averages = category_averages(mode.card) if mode.has_review else {}
    most = max([*map(fmean, points.values()), *averages.values()]) or 1
    lines = []
    for category, scored in points.items():
        bar, zero_rate = charts.percent(100 * fmean(scored) / most), scored.count(0) / len(games)
        best_play = averages.get(category)
        at = charts.percent(100 * best_play / most) if best_play else ""
        lines.append(CategoryLine(category.name, fmean(scored), bar, zero_rate, best_play, at))
    return lines


def _choices(games: list[Choices], mode: Mode) -> ChoiceFigures:
    cost, on_holds = fmean(game.cost for game in games), fmean(game.hold_cost for game in games)
    by_category = {
        each.name: sum(game.category_costs.get(each.key, 0) for game in games) / len(games)
        for each in mode.categories
    }
    costly = sorted(by_category.items(), key=lambda item: -item[1])
    return {
        "games": len(games),
        "cost": cost,
        "luck": fmean(game.luck for game in games),
        "share_best": sum(g.best_choices for g in games) / sum(g.choices for g in games),
        "cost_trend": _trend([game.cost for game in games], (0, "")),
        "luck_trend": _trend([game.luck for game in games], (0, "")),
        "by_kind": _with_bars({"Holding dice": on_holds, "Scoring": max(0.0, cost - on_holds)}),
        "by_category": _with_bars({name: amount for name, amount in costly if amount}),
    }
