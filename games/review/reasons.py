"""Why the best option beats the chosen one: points this turn, and what is left for later."""

from itertools import permutations
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.lib import formatting
from games.lib.formatting import how_often
from games.rules import Category
from games.rules.cards import Family
from games.rules.translation import translated
from games.solver import Option, Position
from games.solver.outcomes import Outcomes, TurnOutcome, outcomes_of, turn_average

_NEVER = TurnOutcome(0.0, 0.0, 0.0)
_NOTABLE = 0.05  # the least difference between two chances that is worth a sentence
_NOTABLE_POINTS = 0.05  # and the least that a trade of categories must be worth
_BECAUSE = {  # by the sign of each part
    (1, 1): gettext_lazy("Better by %(points)s: it scores more now, and later too."),
    (1, 0): gettext_lazy("Better by %(points)s: it scores more now."),
    (1, -1): gettext_lazy("Better by %(points)s: it gains more now than it costs later."),
    (0, 1): gettext_lazy("Better by %(points)s: it scores more later."),
    (-1, 1): gettext_lazy("Better by %(points)s: it scores less now, but more later."),
}


class Part(NamedTuple):
    name: str
    points: float  # in the best option's favour, to a tenth
    detail: str


class Explanation(NamedTuple):
    verdict: str
    parts: list[Part]  # they add up to the cost as shown; none where that is under 0.1


class _Side(NamedTuple):
    option: Option
    ends: Outcomes

    def ending(self, category: Category) -> TurnOutcome:
        return self.ends.get(category, _NEVER)


def explain(position: Position, chosen: Option) -> Explanation:
    """Says why the best option beats the chosen one. In each sentence, "it" is the best option."""
    best, other = (_Side(each, outcomes_of(position, each)) for each in (position.best, chosen))
    cost = position.cost(chosen)
    margin = _tenths(cost)
    if not margin:
        return Explanation(_("Better by under 0.1, so it hardly matters."), [])

    ours, theirs = turn_average(best.ends), turn_average(other.ends)
    ours_shown, theirs_shown = _tenths(ours), _tenths(theirs)
    if not _tenths(cost - (ours - theirs)):  # rounding must not invent a difference for later
        if best.option.category:
            theirs_shown = ours_shown - margin
        else:
            ours_shown = theirs_shown + margin
    now = ours_shown - theirs_shown
    later = margin - now

    this_turn = [_yields(best, other, ours_shown, theirs_shown)]
    if now > 0:
        this_turn += _what_it_makes(best, other)
    return Explanation(
        _BECAUSE[_sign(now), _sign(later)] % {"points": formatting.tenths(margin / 10)},
        [
            Part(_("This turn"), now / 10, " ".join(this_turn)),
            Part(_("Left for later"), later / 10, _what_is_left(position, best, other, later)),
        ],
    )


def _yields(best: _Side, other: _Side, ours: int, theirs: int) -> str:
    """Compares what the two options score this turn, given in tenths of a point."""
    shown = {
        name: tenths // 10 if side.option.category else formatting.tenths(tenths / 10)
        for name, side, tenths in (("ours", best, ours), ("theirs", other, theirs))
    }
    if best.option.category:
        return _("It scores %(ours)s instead of %(theirs)s.") % shown
    return _("It averages %(ours)s instead of %(theirs)s.") % shown


def _what_it_makes(best: _Side, other: _Side) -> list[str]:
    """Names the category that gives the best hold most of its lead, or says nothing.

    The hold must also score there notably more often than the other option does.
    """
    leads = {
        category: ending.points - other.ending(category).points
        for category, ending in best.ends.items()
    }
    aim = max(leads, key=leads.__getitem__)
    ours, theirs = best.ending(aim).scoring, other.ending(aim).scoring
    is_most = 2 * leads[aim] >= sum(lead for lead in leads.values() if lead > 0)
    # Any dice fit a catch-all, so a chance of making one says nothing.
    is_telling = aim.family is not Family.CATCH_ALL and is_most and ours - theirs >= _NOTABLE
    if best.option.category or not is_telling:
        return []
    made = _chances(aim, ours, theirs)
    if other.option.category:
        return [_("It scores in %(category)s %(ours)s of the time.") % made]
    return [_("It scores in %(category)s %(ours)s of the time, instead of %(theirs)s.") % made]


def _what_is_left(position: Position, best: _Side, other: _Side, tenths: int) -> str:
    if len(position.turn.open) == 1:
        return _("Nothing: this is the last turn.")
    if not tenths:
        return _("What’s left is about as good either way.")
    ours, theirs = best.option.category, other.option.category
    if ours and theirs:
        return _more_useful(ours, theirs, _sign(tenths))
    if not (taken := ours or theirs):
        return _between_holds(position, best, other, _sign(tenths))
    named = {"category": translated(taken.name)}
    if (tenths > 0) == (taken is theirs):
        return _("A reroll usually uses up a category you’d miss less than %(category)s.") % named
    return _("A reroll usually uses up a category you’d miss more than %(category)s.") % named


def _more_useful(ours: Category, theirs: Category, sign: int) -> str:
    """Compares the categories that the options fill. The `sign` is 1 if ours is missed less."""
    keep, fill = (theirs, ours) if sign > 0 else (ours, theirs)
    names = {"keep": translated(keep.name), "fill": translated(fill.name)}
    return _("Later on, %(keep)s is worth more than %(fill)s.") % names


def _between_holds(position: Position, best: _Side, other: _Side, sign: int) -> str:
    """Names the trade that matters most: one category that each hold fills more often."""
    worth = {category: position.usual_worth(category) for category in position.turn.open}
    more = {each: best.ending(each).chance - other.ending(each).chance for each in worth}
    trades = {
        (ours, theirs): min(more[ours], -more[theirs]) * sign * (worth[theirs] - worth[ours])
        for ours, theirs in permutations(worth, 2)
        if min(more[ours], -more[theirs]) >= _NOTABLE
    }
    if max(trades.values(), default=0) < _NOTABLE_POINTS:
        if sign > 0:
            return _("It usually leaves slightly better categories.")
        return _("It usually leaves slightly worse categories.")
    trade = max(trades, key=trades.__getitem__)
    fills = [
        _("The chance of filling %(category)s this turn is %(ours)s instead of %(theirs)s.")
        % _chances(each, best.ending(each).chance, other.ending(each).chance)
        for each in trade
    ]
    return " ".join([*fills, _more_useful(*trade, sign)])


def _chances(category: Category, ours: float, theirs: float) -> dict[str, str]:
    return {
        "category": translated(category.name),
        "ours": how_often(ours),
        "theirs": how_often(theirs),
    }


def _tenths(points: float) -> int:
    """Returns the points in tenths, as they are printed. Multiplying first can round otherwise."""
    return round(10 * round(points, 1))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
