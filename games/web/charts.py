"""Geometry for the SVG charts, in percent, so that text keeps its size on any screen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate
from math import ceil, floor
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.lib.formatting import dated, thousands

_STEPS: list[int] = [base * 10**power for power in range(7) for base in (1, 2, 5)]


class Label(NamedTuple):
    at: str
    text: str


class Marker(NamedTuple):
    x: str
    y: str
    text: str


class Point(NamedTuple):
    """A point that leads somewhere."""

    x: str
    y: str
    title: str
    address: str


class Box(NamedTuple):
    x: str
    y: str
    width: str
    height: str
    title: str
    kind: str


@dataclass
class Chart:
    """Everything that charts/chart.html can draw."""

    y_labels: list[Label] = field(default_factory=list)
    x_labels: list[Label] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    line: str = ""
    line_key: str = ""  # what the line shows, where it is not the points joined up
    reference: Label | None = None
    markers: list[Marker] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)


class Scale(NamedTuple):
    """A vertical axis that starts and ends on round numbers."""

    low: int
    high: int
    step: int

    @classmethod
    def around(cls, values: Sequence[float]) -> "Scale":
        step = round_step(max(values) - min(values), parts=4)
        low = floor(min(values) / step) * step
        return cls(low, max(ceil(max(values) / step) * step, low + step), step)

    def y(self, value: float) -> float:
        return 100 * (self.high - value) / (self.high - self.low)

    def labels(self) -> list[Label]:
        ticks = range(self.low, self.high + 1, self.step)
        return [Label(percent(self.y(tick)), thousands(tick)) for tick in ticks]


def percent(value: float) -> str:
    return f"{value:.2f}%"


def numbered(points: Sequence[tuple[float, float]]) -> list[Marker]:
    """Numbers the points from 1. A marker that would cover an earlier one steps aside."""
    wide, tall = 8, 12  # a marker's share of a phone's chart, in percent
    placed: list[tuple[float, float]] = []
    for x, y in points:
        step = tall if y < 50 else -tall
        while any(abs(x - at) < wide and abs(y - height) < tall for at, height in placed):
            y += step
        placed.append((x, y))
    return [Marker(percent(x), percent(y), str(n)) for n, (x, y) in enumerate(placed, start=1)]


def round_step(span: float, parts: int) -> int:
    return next((step for step in _STEPS if span <= step * parts), _STEPS[-1])


def path(points: Sequence[tuple[float, float]]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def moving_average(values: Sequence[float], window: int) -> list[float]:
    sums = [0.0, *accumulate(values)]
    ends = range(1, len(sums))
    return [(sums[end] - sums[max(0, end - window)]) / min(end, window) for end in ends]


def of_games(
    games: Sequence[tuple[date, float, str]], window: int, reference: tuple[float, str] | None
) -> Chart:
    """Charts each game's date, figure and address as a point, with a line for their average.

    The games are evenly spaced, so that an evening's do not hide each other.
    """
    values = [value for _, value, _ in games]
    scale = Scale.around([*values, reference[0]] if reference else values)
    xs = [100 * (index + 0.5) / len(games) for index in range(len(games))]
    ticks = {dated(games[n][0], "j M"): xs[n] for n in range(0, len(xs), ceil(len(xs) / 4))[::-1]}
    return Chart(
        scale.labels(),
        [Label(percent(x), text) for text, x in ticks.items()],
        line=path(list(zip(xs, map(scale.y, moving_average(values, window)), strict=True))),
        line_key=_("Average of your last %(games)d games") % {"games": min(window, len(games))},
        reference=Label(percent(scale.y(reference[0])), reference[1]) if reference else None,
        points=[
            Point(
                percent(x),
                percent(scale.y(value)),
                f"{dated(day, 'j M Y')}: {value:.0f}",
                address,
            )
            for x, (day, value, address) in zip(xs, games, strict=True)
        ],
    )


def bars(
    counts: Sequence[tuple[str, int]],
    reference: tuple[float, str] | None = None,
    highlight: int | None = None,
) -> Chart:
    scale = Scale.around([0, *(count for _, count in counts)])
    slot = 100 / len(counts)
    width = min(slot * 0.8, 16)
    boxes = [
        Box(
            percent((index + 0.5) * slot - width / 2),
            percent(scale.y(count)),
            percent(width),
            percent(100 - scale.y(count)),
            f"{name}: {thousands(count)}",
            "own" if index == highlight else "",
        )
        for index, (name, count) in enumerate(counts)
    ]
    names = [Label(percent((n + 0.5) * slot), name) for n, (name, _) in enumerate(counts)]
    line = Label(percent(scale.y(reference[0])), reference[1]) if reference else None
    return Chart(scale.labels(), names, boxes, reference=line)


class Histogram(NamedTuple):
    chart: Chart
    rows: list[tuple[str, int]]


def histogram(scores: Mapping[int, int], own: int | None = None) -> Histogram:
    """Charts how many there are of each score. The bar that holds `own` stands out."""
    width = max(10, round_step(max(scores) - min(scores), parts=14))
    bins: Counter[int] = Counter()
    for score, count in scores.items():
        bins[score // width] += count
    numbers = range(min(bins), max(bins) + 1)
    span = _("%(first)s to %(last)s")
    rows = [(span % {"first": n * width, "last": (n + 1) * width - 1}, bins[n]) for n in numbers]
    chart = bars(rows, highlight=None if own is None else own // width - numbers.start)
    edges = range(0, len(numbers) + 1, ceil(len(numbers) / 5))
    chart.x_labels = [
        Label(percent(100 * edge / len(numbers)), str((numbers.start + edge) * width))
        for edge in edges
    ]
    return Histogram(chart, rows)
