"""A player's skill, level and progress, as the overview, Improve and a result show them."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.core.counting import choices_counted
from games.models import Game, GameQuerySet
from games.rules.translation import translated
from games.solver.skill import (
    ENOUGH,
    LEVELS,
    Level,
    clearly_differ,
    level_after,
    level_of,
    shown,
    skill_of,
)

WINDOW = 50  # games


class Costs(NamedTuple):
    """What each game's choices cost, in three runs of games."""

    recent: list[float]
    earlier: list[float]  # the run before that
    first: list[float]  # the player's first, if those are older still


def counted(games: GameQuerySet) -> GameQuerySet:
    """The reviewed games whose choices count, newest first."""
    return games.filter(choices_counted(), review__isnull=False).order_by("-started_at", "-pk")


def costs(games: GameQuerySet) -> Costs:
    rows = counted(games).values_list("review__cost", flat=True)
    latest = list(rows[: 3 * WINDOW])
    older = latest[2 * WINDOW :]
    first = list(rows.reverse()[:WINDOW]) if len(older) == WINDOW else older
    return Costs(latest[:WINDOW], latest[WINDOW : 2 * WINDOW], first)


def level_reached_with(game: Game) -> Level | None:
    """The level that this game has just lifted its player to, if they never had it before."""
    rows = counted(Game.objects.filter(player=game.player_id)).values_list("pk", "review__cost")
    latest = list(rows[: WINDOW + 1])
    level = level_of([cost for _, cost in latest[:WINDOW]])
    before = level_of([cost for pk, cost in latest if pk != game.pk][:WINDOW])
    if level is None or (before and before >= level):
        return None
    past = [cost for pk, cost in rows.all() if pk != game.pk]
    held = (level_of(past[start : start + WINDOW]) for start in range(len(past)))
    return None if any(each and each >= level for each in held) else level


class Progress(NamedTuple):
    skill: int | None  # as shown
    level: Level | None  # None while the skill is a first estimate
    ladder: list[tuple[Level, bool]]  # every level, with whether the player's is at least that
    to_next: str
    trend: str


def progress(costs: Costs) -> Progress | None:
    if not costs.recent:
        return None
    skill, level = _skill(costs.recent), level_of(costs.recent)
    ladder = [(each, level is not None and each <= level) for each in LEVELS]
    return Progress(shown(skill), level, ladder, _to_next(costs.recent, level), _trend(costs))


def _skill(costs: Sequence[float]) -> int:
    return round(skill_of(fmean(costs)))


def _to_next(costs: Sequence[float], level: Level | None) -> str:
    if level is None:
        left = ENOUGH - len(costs)
        return ngettext(
            "Play %(cards)d more game to get a level.",
            "Play %(cards)d more games to get a level.",
            left,
        ) % {"cards": left}
    above = level_after(level)
    if above is None:
        return _("You’ve reached the top level.")
    if shown(_skill(costs)) is None:
        return _("Your next level is %(level)s.") % {"level": translated(above.name)}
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
    start = at_first if before == now else before
    if shown(min(start, now)) is None:
        return _("You’re getting better.") if start < now else ""
    if before < now:
        return _("Up from %(before)d.") % {"before": before}
    if before > now:
        return _("Down from %(before)d.") % {"before": before}
    if at_first < now:
        return _("Up from %(before)d in your first games.") % {"before": at_first}
    return ""
