"""Why the best option beats the chosen one: points this turn, and what is left for later."""

from itertools import permutations
from typing import NamedTuple

from games.presenters import words
from games.rules import Category
from games.rules.cards import Family
from games.solver import Option, Position
from games.solver.prospects import Ending, Endings, endings, turn_average

_NEVER = Ending(0.0, 0.0, 0.0)
_NOTABLE = 0.05  # the least difference between two chances that is worth a sentence
_NOTABLE_POINTS = 0.05  # and the least that a trade of categories must be worth
_BECAUSE = {  # by the sign of each part
    (1, 1): "it scores more this turn, and leaves a better card for later",
    (1, 0): "it scores more this turn",
    (1, -1): "it scores more this turn, which outweighs what it gives up later",
    (0, 1): "it leaves a better card for later",
    (-1, 1): "it leaves a better card for later, which outweighs scoring less this turn",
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
    ends: Endings
    name: str

    def ending(self, category: Category) -> Ending:
        return self.ends.get(category, _NEVER)


def explain(position: Position, chosen: Option) -> Explanation:
    best, other = _side(position, position.best), _side(position, chosen)
    cost, winner = position.cost(chosen), _capital(best.name)
    margin = _tenths(cost)
    if not margin:
        return Explanation(f"{winner} wins by under 0.1, so there is next to nothing in it.", [])

    ours, theirs = turn_average(best.ends), turn_average(other.ends)
    ours_shown, theirs_shown = _tenths(ours), _tenths(theirs)
    if not _tenths(cost - (ours - theirs)):  # rounding must not invent a difference for later
        if best.option.category:
            theirs_shown = ours_shown - margin
        else:
            ours_shown = theirs_shown + margin
    now = ours_shown - theirs_shown
    later = margin - now

    this_turn = f"{_capital(_yield(best, ours_shown))}, while {_yield(other, theirs_shown)}."
    if now > 0:
        this_turn += _what_it_makes(best, other)
    return Explanation(
        f"{winner} wins by {margin / 10:.1f}: {_BECAUSE[_sign(now), _sign(later)]}.",
        [
            Part("This turn", now / 10, this_turn),
            Part("Left for later", later / 10, _what_is_left(position, best, other, later)),
        ],
    )


# Kept for released programs: use `explain`.
def why(position: Position, chosen: Option) -> str:
    """The explanation as one paragraph."""
    verdict, parts = explain(position, chosen)
    return " ".join([verdict, *(f"{name}, {points:+.1f}: {text}" for name, points, text in parts)])


def _side(position: Position, option: Option) -> _Side:
    if option.category:
        verb = "taking" if option.category.score(position.dice) else "sacrificing"
        name = f"{verb} {option.category.name}"
    elif option.hold:
        name = f"holding {words.listed(position.kept(option))}"
    else:
        name = "rerolling all five"
    return _Side(option, endings(position, option), name)


def _yield(side: _Side, tenths: int) -> str:
    points = f"scores {tenths // 10}" if side.option.category else f"averages {tenths / 10:.1f}"
    return f"{side.name} {points}"


def _what_it_makes(best: _Side, other: _Side) -> str:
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
        return ""
    against = "" if other.option.category else f", against {words.how_often(theirs)}"
    makes = f"scores in {aim.name} {words.how_often(ours)} of the time"
    return f" {_capital(best.name)} {makes}{against}."


def _what_is_left(position: Position, best: _Side, other: _Side, tenths: int) -> str:
    if len(position.turn.open) == 1:
        return "Nothing: this is the last turn."
    if not tenths:
        return "Either way, the categories left are worth about the same."
    ours, theirs = best.option.category, other.option.category
    if not (ours or theirs):
        return _between_holds(position, best, other, _sign(tenths))
    # The second figure comes from the first, so that the two differ by this part as it is shown.
    if ours:
        spends = _tenths(position.usual_worth(ours))
        return _worths(ours, spends, theirs, spends + tenths)
    assert theirs
    spends = _tenths(position.usual_worth(theirs))
    return _worths(theirs, spends, None, spends - tenths)


def _worths(taken: Category, worth: int, rival: Category | None, rivals_worth: int) -> str:
    saved = f"Left open, {taken.name} is worth {worth / 10:.1f} to the rest of the game"
    if rival:
        return f"{saved}, and {rival.name} {rivals_worth / 10:.1f}."
    return f"{saved}. Rolling on fills a category worth {rivals_worth / 10:.1f}, on average."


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
        left = "more" if sign > 0 else "less"
        return f"The categories left after {best.name} are worth a little {left}, on average."
    ours, theirs = max(trades, key=trades.__getitem__)
    return (
        f"{_capital(_uses_up(ours, best, other))}, and {_uses_up(theirs, other, best)}. "
        + _worths(ours, _tenths(worth[ours]), theirs, _tenths(worth[theirs]))
    )


def _uses_up(category: Category, side: _Side, rival: _Side) -> str:
    ours, theirs = (words.how_often(each.ending(category).chance) for each in (side, rival))
    return f"{side.name} more often fills {category.name} ({ours} against {theirs})"


def _tenths(points: float) -> int:
    """Returns the points in tenths, as they are printed. Multiplying first can round otherwise."""
    return round(10 * round(points, 1))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
