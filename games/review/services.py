"""Stores a finished game's review and mistakes, and fills in what older reviews lack."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from games.core import counting
from games.core.columns import own_review
from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_owner, queued_transaction
from games.models import Game, Mistake, Review
from games.solver.drills import is_slip_of_the_finger
from games.solver.habits import costs_by_habit
from games.solver.review import SeatReview

MISTAKES_PER_GAME = 3
WORTH_PRACTISING = 1.0  # points


def summary(review: SeatReview) -> dict[str, Any]:
    by_category: dict[str, float] = {}
    for decision in review.decisions:
        if decision.cost:
            key = decision.committed_to.key
            by_category[key] = by_category.get(key, 0.0) + decision.cost
    choices = review.choices
    return {
        "luck": review.luck,
        "cost": review.cost,
        "choices": len(choices),
        "best_choices": sum(not each.cost for each in choices),
        "hold_cost": sum(each.cost for each in choices if not each.chosen.category),
        "category_costs": by_category,
    }


def mistakes(game: Game, review: SeatReview) -> list[Mistake]:
    if counting.why_choices_uncounted(game):
        return []
    return [
        Mistake(game=game, decision=decision, cost=cost, is_slip=is_slip(review, decision))
        for decision, cost in allowed_mistakes(game, review).items()
    ]


def is_slip(review: SeatReview, decision: int) -> bool:
    """Whether the decision at this place in the review was a slip of the finger."""
    return any(map(is_slip_of_the_finger, review.decisions[decision : decision + 1]))


def allowed_mistakes(game: Game, review: SeatReview) -> dict[int, float]:
    """The cost of each decision that may be stored as a mistake, by its place in the review.

    This includes a replay's. A guest's Daily that becomes one at a sign-in keeps its rows, though
    practice no longer offers them.
    """
    if counting.why_choices_uncounted(game) is counting.Uncounted.COACHED:
        return {}
    return {
        review.decisions.index(decision): decision.cost
        for decision in review.costliest(MISTAKES_PER_GAME)
        if decision.cost >= WORTH_PRACTISING
    }


def store_review(game: Game, review: SeatReview) -> None:
    """Stores a game's review and its mistakes. Call it within a transaction.

    It is safe to repeat: progress in practice is kept.
    """
    values = summary(review) | {"habit_costs": costs_by_habit(review)}
    Review.objects.bulk_create(
        [Review(game=game, **values)],
        update_conflicts=True,
        unique_fields=["game"],
        update_fields=list(values),
    )
    Mistake.objects.bulk_create(mistakes(game, review), ignore_conflicts=True)


def rebuild_review(game: Game, review: SeatReview | None) -> None:
    """Stores a review as `store_review` does, and also corrects or deletes wrong rows.

    With no review, every row is wrong.
    """
    allowed = allowed_mistakes(game, review) if review else {}
    game.mistakes.exclude(decision__in=allowed).delete()
    if review:
        for decision, cost in allowed.items():
            row = game.mistakes.filter(decision=decision)
            row.update(cost=cost, is_slip=is_slip(review, decision))
        store_review(game, review)
    else:
        Review.objects.filter(game=game).delete()


def has_older_reviews() -> bool:
    return Mistake.objects.filter(is_slip=None).exists()


def fill_older_reviews() -> Iterator[None]:
    """Fills in each game that has an unmarked mistake, newest first, yielding after each.

    Each game is one transaction, so it can stop anywhere.
    """
    unmarked = Mistake.objects.filter(is_slip=None).select_related("game").order_by("-game_id")
    while mistake := unmarked.first():
        _fill(mistake.game, _review_of(mistake.game))
        yield


def _review_of(game: Game) -> SeatReview | None:
    with suppress(DamagedLog):
        return own_review(game, state_of(game))
    return None


@queued_transaction()
def _fill(game: Game, review: SeatReview | None) -> None:
    """Marks the game's mistakes. Without a review none is a slip, and the audit reports them."""
    try:
        lock_owner(game)
    except Game.DoesNotExist:  # its account has just been deleted
        return
    for pk, decision in game.mistakes.filter(is_slip=None).values_list("pk", "decision"):
        slipped = review is not None and is_slip(review, decision)
        Mistake.objects.filter(pk=pk).update(is_slip=slipped)
    if review:
        Review.objects.filter(game=game).update(habit_costs=costs_by_habit(review))
