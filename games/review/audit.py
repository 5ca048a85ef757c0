"""Compares a game's stored review and practice positions with what the solver gives."""

from collections.abc import Iterator
from math import isclose
from typing import Any

from games.models import Game
from games.review import services
from games.solver.habits import costs_by_habit
from games.solver.review import SeatReview


def review_faults(game: Game, expected: SeatReview | None) -> Iterator[str]:
    """Yields a sentence for each way that the stored review differs from `expected`.

    `expected` is None for a game that should have no review.
    """
    stored = getattr(game, "review", None)
    if stored and not expected:
        yield "it has a review, but should have none."
    elif expected and not stored:
        yield "its review is missing."
    elif expected and stored:
        for name, value in services.summary(expected).items():
            if not _same(found := getattr(stored, name), value):
                yield f"its review's {name} is {found}, but the solver gives {value}."
                break
        if stored.habit_costs is not None and not _same(
            stored.habit_costs, costs_by_habit(expected)
        ):
            yield "its costs by habit are not those that the solver gives."
    yield from _mistake_faults(game, expected)


def _mistake_faults(game: Game, expected: SeatReview | None) -> Iterator[str]:
    stored = {each.decision: each for each in game.mistakes.all()}
    allowed = services.allowed_mistakes(game, expected) if expected else {}
    for decision, row in sorted(stored.items()):
        if not expected or decision not in allowed:
            yield f"decision {decision} is kept for practice, but should not be."
        elif not _same(cost := row.cost, right := allowed[decision]):
            yield f"decision {decision} is stored as costing {cost}, but the solver gives {right}."
        elif row.is_slip not in (None, services.is_slip(expected, decision)):
            yield f"decision {decision} is wrongly marked as to whether it is a slip of the finger."
    for mistake in services.mistakes(game, expected) if expected else ():
        if mistake.decision not in stored:
            yield f"decision {mistake.decision} is missing from practice."


def _same(stored: Any, expected: Any) -> bool:
    """Whether two figures are equal but for their last digits, which vary by processor."""
    if isinstance(expected, dict):
        same_keys = isinstance(stored, dict) and stored.keys() == expected.keys()
        return same_keys and all(_same(stored[key], expected[key]) for key in expected)
    return isinstance(stored, int | float) and isclose(stored, expected, abs_tol=1e-6)
