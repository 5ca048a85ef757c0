"""The page that sets the visitor's game beside another on the same dice."""

from datetime import date
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from games.lib.formatting import dated
from games.rules import State, Status
from games.rules.translation import StandIn
from games.solver.par import Targets, par_game
from games.solver.review import Side, SideBySide, TurnPair, side_by_side
from games.web import story


class Played(NamedTuple):
    name: str
    side: Side | None
    throws: list[story.Throw]


class Round(NamedTuple):
    number: int
    lines: list[Played]  # one, where both played it alike
    labels: list[str]
    decides: bool


def side_by_side_page(
    ours: State, theirs: State, rival: str, *, occasion: str, back: tuple[str, str]
) -> dict[str, Any]:
    compared = side_by_side(ours, theirs)
    split = compared.split
    return {
        "occasion": occasion,
        "rival": rival,
        "scores": [
            (name, state.totals[0], state.logged_status is Status.ABANDONED)
            for name, state in ((_("You"), ours), (rival, theirs))
        ],
        "verdict": _verdict(split.gap if split else None),
        "by_choices": _by_choices(round(split.choices)) if split else "",
        "parting": _parting(compared),
        "deciding": _deciding(compared),
        "rounds": [_round(each, compared, rival) for each in compared.turns],
        "back": back,  # a label and an address
    }


def beside_best_play(ours: State, day: date, back: str) -> dict[str, Any]:
    """Sets a first attempt beside best play's game on that day's dice."""
    rival, way_back = StandIn(gettext_noop("Best play")), (_("See the leaderboard"), back)
    return side_by_side_page(ours, par_game(day), rival, occasion=daily_of(day), back=way_back)


def daily_of(day: date) -> str:
    return _("Daily, %(day)s") % {"day": dated(day, "j M Y")}


def _verdict(gap: int | None) -> str:
    if gap is None:
        return _("A game that was quit has no final score")
    if not gap:
        return _("You tied")
    points = {"gap": abs(gap)}
    if gap > 0:
        return _("You finished %(gap)d ahead") % points
    return _("You finished %(gap)d behind") % points


def _by_choices(points: int) -> str:
    if not points:
        return _("Luck aside, you played equally well.")
    size = abs(points)
    better = ngettext(
        "Luck aside, you played %(points)d point better.",
        "Luck aside, you played %(points)d points better.",
        size,
    )
    worse = ngettext(
        "Luck aside, you played %(points)d point worse.",
        "Luck aside, you played %(points)d points worse.",
        size,
    )
    return (better if points > 0 else worse) % {"points": size}


def _parting(compared: SideBySide) -> str:
    if compared.parted_in:
        return _("Your choices first differed in round %(round)d.") % {
            "round": compared.parted_in.round
        }
    any_shared = any(each.is_alike for each in compared.turns)
    return _("You made the same choices in every turn you both played.") if any_shared else ""


def _deciding(compared: SideBySide) -> str:
    pair = compared.split and compared.split.decided_in
    return _("Round %(round)d was the turning point.") % {"round": pair.round} if pair else ""


def _round(pair: TurnPair, compared: SideBySide, rival: str) -> Round:
    sides = [(_("You"), pair.ours), (rival, pair.theirs)]
    if pair.is_alike and pair.ours and pair.theirs and pair.ours.total == pair.theirs.total:
        sides = [(_("Both"), pair.ours)]
    lines = [
        Played(name, side, story.throws(side.turn.rolls) if side else []) for name, side in sides
    ]
    decides = compared.split is not None and pair is compared.split.decided_in
    labels = {_("First difference"): pair is compared.parted_in, _("Turning point"): decides}
    shown = [label for label, applies in labels.items() if applies]
    return Round(pair.round, lines, shown, decides)


def gap_to_best_play(score: int, targets: Targets) -> str:
    gap = {"gap": abs(score - targets.par)}
    if score == targets.perfect:
        return _("The best possible score on these dice")
    if score == targets.par:
        return _("Tied with best play")
    if score > targets.par:
        return _("%(gap)d ahead of best play") % gap
    return _("%(gap)d behind best play") % gap
