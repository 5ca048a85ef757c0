"""A player's skill, level and progress, as the overview and Improve both show them."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.queries.skill import Costs
from games.rules.translation import translated
from games.solver.skill import (
    ENOUGH,
    LEVELS,
    Level,
    clearly_differ,
    level_after,
    level_of,
    skill_of,
)


class Progress(NamedTuple):
    skill: int
    level: Level | None  # None while the skill is a first estimate
    ladder: list[tuple[Level, bool]]  # every level, with whether the player's is at least that
    to_next: str
    trend: str


def progress(costs: Costs) -> Progress | None:
    if not costs.recent:
        return None
    skill, level = _skill(costs.recent), level_of(costs.recent)
    ladder = [(each, level is not None and each <= level) for each in LEVELS]
    return Progress(skill, level, ladder, _to_next(costs.recent, level), _trend(costs))


def _skill(costs: Sequence[float]) -> int:
    return round(skill_of(fmean(costs)))


def _to_next(costs: Sequence[float], level: Level | None) -> str:
    if level is None:
        left = ENOUGH - len(costs)
        return ngettext(
            "Fill %(cards)d more card to get a level.",
            "Fill %(cards)d more cards to get a level.",
            left,
        ) % {"cards": left}
    above = level_after(level)
    if above is None:
        return _("There is no higher level.")
    gap = above.least - _skill(costs)
    return ngettext("%(gap)d point to %(level)s.", "%(gap)d points to %(level)s.", gap) % {
        "gap": gap,
        "level": translated(above.name),
    }


def _trend(costs: Costs) -> str:
    """Says how the skill has moved, but only if by more than ordinary ups and downs."""
    now = _skill(costs.recent)
    before, at_first = (
        _skill(run) if run and clearly_differ(costs.recent, run) else now
        for run in (costs.earlier, costs.first)
    )
    if before < now:
        return _("You have improved, from %(before)d.") % {"before": before}
    if before > now:
        return _("Down from %(before)d.") % {"before": before}
    if at_first < now:
        return _("You have improved, from %(before)d in your first games.") % {"before": at_first}
    return ""
