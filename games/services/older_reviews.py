"""Fills in what older reviews lack: which mistakes are slips, and the costs by habit."""

from collections.abc import Iterator
from contextlib import suppress

from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_owner, queued_transaction
from games.models import Game, Mistake, Review
from games.services import reviews
from games.solver.habits import costs_by_habit
from games.solver.review import SeatReview, has_review, review_seat


def has_backlog() -> bool:
    return Mistake.objects.filter(is_slip=None).exists()


def fill_backlog() -> Iterator[None]:
    """Fills in each game that has an unmarked mistake, newest first, yielding after each.

    Each game is one transaction, so it can stop anywhere.
    """
    unmarked = Mistake.objects.filter(is_slip=None).select_related("game").order_by("-game_id")
    while mistake := unmarked.first():
        _fill(mistake.game, _review_of(mistake.game))
        yield


def _review_of(game: Game) -> SeatReview | None:
    with suppress(DamagedLog):
        if has_review(state := state_of(game)):
            return review_seat(state, 0)
    return None


@queued_transaction()
def _fill(game: Game, review: SeatReview | None) -> None:
    """Marks the game's mistakes. Without a review none is a slip, and the audit reports them."""
    try:
        lock_owner(game)
    except Game.DoesNotExist:  # its account has just been deleted
        return
    for pk, decision in game.mistakes.filter(is_slip=None).values_list("pk", "decision"):
        is_slip = review is not None and reviews.is_slip(review, decision)
        Mistake.objects.filter(pk=pk).update(is_slip=is_slip)
    if review:
        Review.objects.filter(game=game).update(habit_costs=costs_by_habit(review))
