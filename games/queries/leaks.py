"""The games that Improve looks at, and the decisions that show a habit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from games.models import Game, GameQuerySet
from games.policies.counting import choices_counted
from games.queries.log import DamagedLog, state_of
from games.rules import Card
from games.solver.drills import is_slip_of_the_finger
from games.solver.leaks import HabitCosts, Leak, leaks_in
from games.solver.review import Decision, review_seat

WINDOW = 50  # games
LEADING = 3  # leaks that get examples
EXAMPLES = 2  # for each of them
_TRIED = 5  # decisions, in search of those


class Example(NamedTuple):
    game: Game
    place: int  # in the review
    decision: Decision


class Evidenced(NamedTuple):
    leak: Leak
    card: Card  # on which it cost most
    examples: list[Example]


class Findings(NamedTuple):
    costs: list[float]  # of each recent game
    earlier_costs: list[float]
    leaks: list[Leak]
    leading: list[Evidenced]


def _counted(games: GameQuerySet) -> GameQuerySet:
    """The reviewed games whose choices count, newest first."""
    return games.filter(choices_counted(), review__isnull=False).order_by("-started_at", "-pk")


def recent_games(games: GameQuerySet) -> list[Game]:
    return list(_counted(games).select_related("review")[:WINDOW])


def findings(games: GameQuerySet, recent: Sequence[Game]) -> Findings:
    """Adds up the recent games' habits, with examples of the costliest.

    A game whose habits could not be worked out is left out of every figure.
    """
    filed = {game: costs for game in recent if (costs := game.review.habit_costs) is not None}
    earlier = _counted(games).values_list("review__cost", flat=True)[WINDOW : 2 * WINDOW]
    leaks = leaks_in(list(filed.values()))
    leading = [_evidenced(leak, filed) for leak in leaks[:LEADING]]
    return Findings([game.review.cost for game in filed], list(earlier), leaks, leading)


def _evidenced(leak: Leak, filed: dict[Game, HabitCosts]) -> Evidenced:
    by_card: dict[Card, float] = {}
    for game, cost in zip(filed, leak.by_game, strict=True):
        card = game.mode_rules.card
        by_card[card] = by_card.get(card, 0.0) + cost
    examples = list(islice(_examples(leak.habit.key, filed), EXAMPLES))
    return Evidenced(leak, max(by_card, key=by_card.__getitem__), examples)


def _examples(habit: str, filed: dict[Game, HabitCosts]) -> Iterator[Example]:
    """Yields decisions that show the habit, costliest first.

    Slips of the finger come last, since they teach nothing.
    """
    choices = [
        (cost, game, int(place))
        for game, costs in filed.items()
        for place, cost in costs.get(habit, {}).items()
    ]
    slips = []
    for _, game, place in sorted(choices, key=lambda each: -each[0])[:_TRIED]:
        with suppress(DamagedLog, IndexError):  # left for the audit
            example = Example(game, place, review_seat(state_of(game), 0).decisions[place])
            if is_slip_of_the_finger(example.decision):
                slips.append(example)
            else:
                yield example
    yield from slips
