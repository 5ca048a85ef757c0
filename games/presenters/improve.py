"""What Improve says of a player's skill and habits, and how sure it is."""

from collections.abc import Sequence
from math import ceil, floor
from statistics import fmean
from typing import NamedTuple, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.models import Game
from games.presenters import words
from games.presenters.review import Judged, judged
from games.queries.leaks import WINDOW, Example, Findings
from games.rules import Card
from games.solver import Position
from games.solver.habits import Habit
from games.solver.leaks import ENOUGH, clearly_differ, clearly_leads, margin
from games.solver.skill import skill_of


class ShownExample(NamedTuple):
    game: Game
    place: int
    position: Position
    held: tuple[int, ...]
    setting: str
    did: str
    best: str
    cost: str
    judged: Judged | None = None


class ShownLeak(NamedTuple):
    habit: Habit
    cost: str
    times: int
    card: Card
    examples: list[ShownExample]


class Row(NamedTuple):
    habit: Habit
    cost: str
    times: int


class Period(NamedTuple):
    label: str
    cost: str


class ImprovePage(TypedDict):
    games: int
    window: int
    skill: int | None
    is_estimate: bool
    periods: list[Period]
    trend: str
    certainty: str
    leading: list[ShownLeak]
    rows: list[Row]


def improve_page(found: Findings) -> ImprovePage:
    return {
        "games": len(found.costs),
        "window": WINDOW,
        "skill": round(skill_of(fmean(found.costs))) if found.costs else None,
        "is_estimate": len(found.costs) < ENOUGH,
        "periods": _periods(found),
        "trend": trend(found.costs, found.earlier_costs),
        "certainty": _certainty(found),
        "leading": [
            ShownLeak(leak.habit, _points(leak.cost), leak.times, card, list(map(_shown, examples)))
            for leak, card, examples in found.leading
        ],
        "rows": [Row(leak.habit, _points(leak.cost), leak.times) for leak in found.leaks],
    }


def _points(cost: float) -> str:
    return f"<{words.tenths(0.1)}" if 0 < cost < 0.05 else words.tenths(cost)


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


def trend(recent: Sequence[float], earlier: Sequence[float]) -> str:
    """Says how a player's skill has moved, but only if by more than ordinary ups and downs."""
    if not (recent and earlier and clearly_differ(recent, earlier)):
        return ""
    now, before = (round(skill_of(fmean(costs))) for costs in (recent, earlier))
    if now == before:
        return ""
    said = _("You have improved, from %(before)d.") if now > before else _("Down from %(before)d.")
    return said % {"before": before}


def _certainty(found: Findings) -> str:
    leaks = found.leaks
    if not leaks or len(found.costs) < ENOUGH:
        return ""
    mean, give = fmean(found.costs), margin(found.costs)
    bounds = {"low": floor(skill_of(mean + give)), "high": ceil(skill_of(max(0, mean - give)))}
    usual = (
        _("Playing as you do now, your skill is probably between %(low)d and %(high)d.") % bounds
    )
    if len(leaks) == 1:
        return usual
    if clearly_leads(*leaks[:2]):
        return " ".join([usual, _("Your first habit clearly loses the most.")])
    return " ".join([usual, _("Your first two habits are too close to say which loses more.")])


def _shown(example: Example) -> ShownExample:
    game, place, decision = example
    position = decision.position
    left = position.rolls_left
    return ShownExample(
        game,
        place,
        position,
        decision.chosen.hold,
        ngettext("%(rolls)d roll left", "%(rolls)d rolls left", left) % {"rolls": left},
        words.describe(position, decision.chosen),
        words.describe(position, position.best),
        _points(decision.cost),
        judged(decision),
    )
