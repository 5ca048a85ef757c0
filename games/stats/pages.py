"""A mode's page: its charts, each with the same figures as text."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.core.addresses import Addresses, path_of_game
from games.lib import time
from games.lib.formatting import dated
from games.rules import Mode
from games.rules.dice import FACES
from games.solver import optimal_average
from games.solver.averages import category_averages
from games.stats.queries import Choices, Recent, Scored
from games.web import charts

ENOUGH_TO_CHART = 5  # finished games
_AVERAGED = 10  # games, in a chart's line


class Trend(NamedTuple):
    chart: charts.Chart
    window: int
    games: int
    rows: Sequence[tuple[object, ...]]


class CategoryLine(NamedTuple):
    name: str
    amount: float
    bar: str
    zero_rate: float = 0
    best_play: float | None = None
    best_play_at: str = ""  # along the bar


def mode_charts(recent: Recent, mode: Mode) -> dict[str, Any]:
    """The page's charts. Each is left out until there are games to draw it from."""
    found: dict[str, Any] = {}
    if any(map(any, recent.faces)):
        found["faces"] = _faces(recent.faces)
    if len(recent.scores) >= ENOUGH_TO_CHART:
        found["histogram"] = charts.histogram(Counter(recent.scores))
    if recent.scores:
        found["categories"] = _categories(recent.points, mode)
    if recent.choices:
        found["choices"] = _choices(recent.choices, mode)
    return found


def scores_over_time(games: Sequence[Scored], mode: Mode, token: str) -> Trend | None:
    if len(games) < ENOUGH_TO_CHART:
        return None
    addresses, expected = Addresses(token=token), optimal_average(mode.card)
    points = [
        (time.local_day(at), score, addresses.link(path_of_game(uuid))) for uuid, at, score in games
    ]
    key = _("Expected: %(score)d") % {"score": round(expected)}
    chart = charts.of_games(points, _AVERAGED, (expected, key) if mode.has_review else None)
    rows = [(dated(day, "j M Y"), score, address) for day, score, address in points[::-1]]
    return Trend(chart, _AVERAGED, len(games), rows)


def _faces(games: list[list[int]]) -> dict[str, Any]:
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


def _choices(games: list[Choices], mode: Mode) -> dict[str, Any]:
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
        "by_kind": _with_bars(
            {
                gettext_noop("Holding dice"): on_holds,
                gettext_noop("Picking a category"): max(0.0, cost - on_holds),
            }
        ),
        "by_category": _with_bars({name: amount for name, amount in costly if amount}),
    }
