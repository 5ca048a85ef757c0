"""What each habit has cost in a player's recent games, and the decisions that show it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from games.core.log import DamagedLog, state_of
from games.models import Game, GameQuerySet
from games.rules import Card
from games.solver.drills import is_slip_of_the_finger
from games.solver.habits import CostsByHabit, HabitCost, costliest_habits
from games.solver.review import Decision, review_seat
from games.stats import skill

WINDOW = skill.WINDOW
LEADING = 3  # habits that get examples
NOTABLE = 0.05  # points a game: any less rounds to nothing
EXAMPLES = 2  # for each of them
_TRIED = 5  # decisions, in search of those


class Example(NamedTuple):
    game: Game
    place: int  # in the review
    decision: Decision


class HabitWithExamples(NamedTuple):
    habit_cost: HabitCost
    card: Card  # on which it cost most
    examples: list[Example]


class Findings(NamedTuple):
    costs: list[float]  # of each recent game
    earlier_costs: list[float]
    habit_costs: list[HabitCost]
    leading: list[HabitWithExamples]
    first_costs: list[float]
    starts: list[datetime]  # of the games in each habit's `by_game`


def recent_games(games: GameQuerySet) -> list[Game]:
    return list(skill.counted(games).select_related("review")[:WINDOW])


def findings(games: GameQuerySet, recent: Sequence[Game]) -> Findings:
    """Adds up the recent games' habits, with examples of the costliest.

    A game whose habits could not be worked out counts for skill alone.
    """
    filed = {game: costs for game in recent if (costs := game.review.habit_costs) is not None}
    habit_costs, runs = costliest_habits(list(filed.values())), skill.costs(games)
    leading = [
        _with_examples(each, filed) for each in habit_costs[:LEADING] if each.cost >= NOTABLE
    ]
    starts = [game.started_at for game in filed]
    return Findings(runs.recent, runs.earlier, habit_costs, leading, runs.first, starts)


def _with_examples(habit_cost: HabitCost, filed: dict[Game, CostsByHabit]) -> HabitWithExamples:
    by_card: dict[Card, float] = {}
    for game, cost in zip(filed, habit_cost.by_game, strict=True):
        card = game.mode_rules.card
        by_card[card] = by_card.get(card, 0.0) + cost
    examples = list(islice(_examples(habit_cost.habit.key, filed), EXAMPLES))
    return HabitWithExamples(habit_cost, max(by_card, key=by_card.__getitem__), examples)


def _examples(habit: str, filed: dict[Game, CostsByHabit]) -> Iterator[Example]:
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
            review = review_seat(state_of(game), game.own_seat or 0)
            example = Example(game, place, review.decisions[place])
            if is_slip_of_the_finger(example.decision):
                slips.append(example)
            else:
                yield example
    yield from slips
