"""What Improve says of a player's skill and habits, and how sure it is."""

from collections.abc import Sequence
from datetime import date, datetime
from math import ceil, floor
from statistics import fmean
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.coach.habits import NOTABLE, WINDOW, Example, Findings
from games.lib import time
from games.lib.formatting import tenths
from games.models import Game
from games.review.pages import Judged, judged
from games.rules import Card
from games.solver import Position
from games.solver.habits import Habit, HabitCost, clearly_leads
from games.solver.skill import ENOUGH, clearly_differ, margin, shown, skill_of
from games.stats.skill import Costs, progress
from games.web import words

_RUN = 10  # games in each bar of a habit's chart


class ShownExample(NamedTuple):
    game: Game
    place: int
    position: Position
    held: tuple[int, ...]
    did: str
    best: str
    cost: str
    judged: Judged


class Bar(NamedTuple):
    since: date
    cost: str
    height: int  # in percent of the highest


class HabitOverTime(NamedTuple):
    bars: list[Bar]
    trend: str  # empty unless the change is more than ordinary ups and downs


class ShownHabit(NamedTuple):
    habit: Habit
    cost: str
    times: int
    card: Card
    examples: list[ShownExample]
    over_time: HabitOverTime | None


class Row(NamedTuple):
    habit: Habit
    cost: str
    times: int
    over_time: HabitOverTime | None


class Period(NamedTuple):
    label: str
    cost: str


def improve_page(found: Findings) -> dict[str, Any]:
    own = progress(Costs(found.costs, found.earlier_costs, found.first_costs))
    over_time = {
        habit_cost.habit: _over_time(habit_cost, found.starts) for habit_cost in found.habit_costs
    }
    return {
        "games": len(found.costs),
        "window": WINDOW,
        "progress": own,
        "periods": _periods(found),
        "trend": own.trend if own else "",
        "certainty": _certainty(found),
        "leading": [
            ShownHabit(
                habit_cost.habit,
                _points(habit_cost.cost),
                habit_cost.times,
                card,
                list(map(_shown, examples)),
                over_time[habit_cost.habit],
            )
            for habit_cost, card, examples in found.leading
        ],
        "rows": [
            Row(
                habit_cost.habit,
                _points(habit_cost.cost),
                habit_cost.times,
                over_time[habit_cost.habit],
            )
            for habit_cost in found.habit_costs
        ],
    }


def _points(cost: float) -> str:
    return f"<{tenths(0.1)}" if 0 < cost < NOTABLE else tenths(cost)


def _periods(found: Findings) -> list[Period]:
    recent, earlier = found.costs, found.earlier_costs
    labels = (
        ngettext("Last %(games)d game", "Last %(games)d games", len(recent))
        % {"games": len(recent)},
        ngettext("The %(games)d game before", "The %(games)d games before", len(earlier))
        % {"games": len(earlier)},
    )
    periods = zip(labels, (recent, earlier), strict=True)
    return [Period(label, _points(fmean(costs))) for label, costs in periods if costs]


def _over_time(habit_cost: HabitCost, starts: Sequence[datetime]) -> HabitOverTime | None:
    """Charts a habit's mean cost in runs of ten games, once there are two runs."""
    runs = [slice(end - _RUN, end) for end in range(_RUN, len(starts) + 1, _RUN)][::-1]
    if len(runs) < 2:
        return None
    costs = [fmean(habit_cost.by_game[run]) for run in runs]
    bars = [
        Bar(time.local_day(starts[run][-1]), _points(cost), round(100 * cost / (max(costs) or 1)))
        for run, cost in zip(runs, costs, strict=True)
    ]
    half = len(starts) // 2
    lately, before = habit_cost.by_game[:half], habit_cost.by_game[half:]
    if not clearly_differ(lately, before):
        return HabitOverTime(bars, "")
    is_better = fmean(lately) < fmean(before)
    return HabitOverTime(
        bars,
        _("You’re kicking this habit.")
        if is_better
        else _("This habit is costing you more lately."),
    )


def _certainty(found: Findings) -> str:
    habit_costs = found.habit_costs
    if not habit_costs or len(found.costs) < ENOUGH:
        return ""
    mean, give = fmean(found.costs), margin(found.costs)
    bounds = {"low": floor(skill_of(mean + give)), "high": ceil(skill_of(max(0, mean - give)))}
    usual = (
        _("Right now, your skill is probably between %(low)d and %(high)d.") % bounds
        if shown(bounds["low"])
        else ""
    )
    if len(habit_costs) == 1:
        return usual
    if clearly_leads(*habit_costs[:2]):
        lead = _("The first habit clearly costs you the most.")
    else:
        lead = _("The first two habits cost you about the same.")
    return f"{usual} {lead}".strip()


def _shown(example: Example) -> ShownExample:
    game, place, decision = example
    position = decision.position
    return ShownExample(
        game,
        place,
        position,
        decision.chosen.hold,
        words.describe(position, decision.chosen),
        words.describe(position, position.best),
        _points(decision.cost),
        judged(decision),
    )
