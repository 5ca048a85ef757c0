"""A player's own mistakes, as positions to try again."""

from dataclasses import replace
from typing import NamedTuple

from django.db.models import QuerySet

from games.models import Identity, Mistake
from games.queries.log import state_of
from games.rules import State, Status
from games.solver.review import Decision, review_seat


class Puzzle(NamedTuple):
    mistake: Mistake
    decision: Decision
    state: State  # the owner's card as it stood, as a solo game


def mistakes_of(who: Identity) -> QuerySet[Mistake]:
    return Mistake.objects.filter(**who.lookup("game__player__"), game__is_replay=False)


def unsolved(who: Identity) -> QuerySet[Mistake]:
    """Costliest first, and one that was just missed goes to the back."""
    return mistakes_of(who).filter(solved_at=None).order_by("tries", "-cost", "pk")


def puzzle_for(mistake: Mistake) -> Puzzle:
    ended = state_of(mistake.game)
    decision = review_seat(ended, 0).decisions[mistake.decision]
    turns = ended.turns_of(0)
    state = ended._replace(
        mode=replace(ended.mode, seats=1),
        turns=turns[: decision.round - 1],
        rolls=turns[decision.round - 1].rolls[: decision.roll],
        logged_status=Status.PLAYING,
        logged_end=None,
    )
    return Puzzle(mistake, decision, state)
