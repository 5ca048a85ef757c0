"""What Improve says of a player's leaks, and how sure it is."""

from math import floor
from statistics import fmean
from typing import NamedTuple, TypedDict

from games.models import Game
from games.presenters import words
from games.queries.leaks import WINDOW, Example, Findings
from games.rules import Card
from games.solver import Position
from games.solver.habits import Habit
from games.solver.leaks import ENOUGH, clearly_differ, clearly_leads, margin


class ShownExample(NamedTuple):
    game: Game
    place: int
    position: Position
    held: tuple[int, ...]
    setting: str
    did: str
    best: str
    cost: str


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
    periods: list[Period]
    trend: str
    certainty: str
    leading: list[ShownLeak]
    rows: list[Row]


def improve_page(found: Findings) -> ImprovePage:
    return {
        "games": len(found.costs),
        "window": WINDOW,
        "periods": _periods(found),
        "trend": _trend(found),
        "certainty": _certainty(found),
        "leading": [
            ShownLeak(leak.habit, _points(leak.cost), leak.times, card, list(map(_shown, examples)))
            for leak, card, examples in found.leading
        ],
        "rows": [Row(leak.habit, _points(leak.cost), leak.times) for leak in found.leaks],
    }


def _points(cost: float) -> str:
    return "<0.1" if 0 < cost < 0.05 else f"{cost:.1f}"


def _games(count: int) -> str:
    return "game" if count == 1 else f"{count} games"


def _periods(found: Findings) -> list[Period]:
    recent, earlier = found.costs, found.earlier_costs
    periods = [
        (f"Last {_games(len(recent))}", recent),
        (f"The {_games(len(earlier))} before", earlier),
    ]
    return [Period(label, _points(fmean(costs))) for label, costs in periods if costs]


def _trend(found: Findings) -> str:
    recent, earlier = found.costs, found.earlier_costs
    if not (recent and earlier):
        return f"Past {WINDOW} games, you will see your latest {WINDOW} beside those before."
    change = round(fmean(recent), 1) - round(fmean(earlier), 1)  # of the figures as shown
    if abs(change) < 0.05:
        return "That is level with before."
    said = (
        f"You lose {abs(change):.1f} points {'more' if change > 0 else 'less'} a game than before"
    )
    if min(len(recent), len(earlier)) < ENOUGH:
        return f"{said}, but there are too few games to call it a trend."
    if clearly_differ(recent, earlier):
        return f"{said}: more than ordinary ups and downs would explain."
    return f"{said}, which could be ordinary ups and downs."


def _certainty(found: Findings) -> str:
    count, leaks = len(found.costs), found.leaks
    if not leaks:
        return ""
    if count < ENOUGH:
        return (
            f"This is a first look, from only {count} game{'s' * (count != 1)}: one bad turn can "
            f"change the order. From {ENOUGH} games on, this page says how sure it is."
        )
    mean, give = fmean(found.costs), margin(found.costs)
    low, high = max(floor(mean - give), 0), floor(mean + give) + 1
    usual = f"Playing as you do now, your loss is probably between {low} and {high} a game."
    if len(leaks) == 1:
        return usual
    if clearly_leads(*leaks[:2]):
        return f"{usual} The first leak below is clearly your largest."
    return f"{usual} The first two leaks below are too close to say which is larger."


def _shown(example: Example) -> ShownExample:
    game, place, decision = example
    position = decision.position
    return ShownExample(
        game,
        place,
        position,
        decision.chosen.hold,
        _setting(position),
        words.describe(position, decision.chosen),
        words.describe(position, position.best),
        _points(decision.cost),
    )


def _setting(position: Position) -> str:
    """Names the open categories or the filled ones, whichever are fewer."""
    still_open = [each.name for each in position.turn.open]
    filled = [each.name for each in position.card.categories if each not in position.turn.open]
    rolls = ("no rolls", "one roll", "two rolls")[position.rolls_left]
    if len(still_open) <= len(filled):
        card = f"Open: {words.joined(still_open)}"
    else:
        card = f"All open but {words.joined(filled)}" if filled else "All open"
    return f"{position.card.name} card, {rolls} left. {card}."
