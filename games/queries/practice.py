"""A player's own mistakes, as positions to try again."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import QuerySet

from games.core.counting import choices_counted
from games.core.log import state_of
from games.lib import time
from games.models import Identity, Mistake, Repeat
from games.review.queries import as_it_stood
from games.rules import Refusal, State
from games.solver.drills import is_slip_of_the_finger
from games.solver.habits import habit_of
from games.solver.review import Decision, has_review, review_seat


class DamagedMistake(Refusal):
    sentence = "This position does not match its game, so it cannot be practised."


class Puzzle(NamedTuple):
    mistake: Mistake
    decision: Decision
    state: State  # the owner's card as it stood, as a solo game

    @property
    def habit(self) -> str:
        shown = habit_of(self.decision.position, self.decision.chosen)
        return shown.key if shown else ""


def mistakes_of(who: Identity) -> QuerySet[Mistake]:
    return Mistake.objects.filter(choices_counted("game__"), **who.lookup("game__player__"))


def own_mistake(who: Identity, number: int) -> Mistake | None:
    return mistakes_of(who).select_related("game").filter(pk=number).first()


def unsolved(who: Identity) -> QuerySet[Mistake]:
    """The player's unsolved mistakes, costliest first. One that was just missed goes last."""
    return mistakes_of(who).filter(solved_at=None).order_by("tries", "-cost", "pk")


def resting(who: Identity) -> QuerySet[Repeat, Any]:
    """The ids of the mistakes that the player missed too recently to try them again."""
    missed = Repeat.objects.filter(mistake__isnull=False, **who.lookup("player__"))
    return missed.filter(due_at__gt=time.now()).values("mistake")


def solved_count(who: Identity) -> int:
    return mistakes_of(who).exclude(solved_at=None).count()


def is_solved(mistake: Mistake) -> bool:
    """Whether the mistake is stored as solved now, which a try may just have changed."""
    return not Mistake.objects.filter(pk=mistake.pk, solved_at=None).exists()


def first_puzzle(who: Identity) -> Puzzle | None:
    """The player's next mistake to solve, passing over slips, damaged rows and recent misses.

    A slip costs nothing to pass over, unless it is an older row that has yet to be marked.
    """
    waiting = unsolved(who).exclude(is_slip=True).exclude(pk__in=resting(who))
    passed_over: list[int] = []
    while mistake := waiting.exclude(pk__in=passed_over).first():
        with suppress(Refusal):
            found = puzzle_for(mistake)
            if not is_slip_of_the_finger(found.decision):
                return found
        passed_over.append(mistake.pk)
    return None


def puzzle_for(mistake: Mistake) -> Puzzle:
    """Rebuilds the position of a mistake.

    Raises a Refusal if the game's log is damaged, or holds no such mistake.
    """
    ended = state_of(mistake.game)
    decisions = review_seat(ended, 0).decisions if has_review(ended) else []
    if mistake.decision >= len(decisions) or not decisions[mistake.decision].cost:
        raise DamagedMistake
    decision = decisions[mistake.decision]
    return Puzzle(mistake, decision, as_it_stood(ended, 0, decision))
