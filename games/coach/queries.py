"""A player's own mistakes, their practice sets, and the positions that a new set would hold."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from games.core.counting import choices_counted
from games.core.log import state_of
from games.lib import time
from games.models import Exercise, Identity, Mistake, PracticeSet, Repeat
from games.review.queries import as_it_stood
from games.rules import Card, Refusal, State
from games.solver.drills import Scene, fresh_scene, is_slip_of_the_finger
from games.solver.habits import HABITS, habit_of
from games.solver.review import Decision, has_review, review_seat

MOST_TRIED = 3  # mistakes that the solver looks at, in search of one to practise


class DamagedMistake(Refusal):
    sentence = "This puzzle doesn’t match its game, so you can’t practise it."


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

    An older row is unmarked until a chore comes to it, and only the solver can tell whether it is
    a slip. So this tries a few of the costliest, then marked ones, then the cheapest. If those are
    all slips and there are more to try, a slip will do.
    """
    waiting = unsolved(who).exclude(is_slip=True).exclude(pk__in=resting(who))
    tried: list[int] = []
    slip = None
    for rows in (waiting, waiting.filter(is_slip=False), waiting.reverse()):
        for mistake in rows.exclude(pk__in=tried)[:MOST_TRIED]:
            with suppress(Refusal):
                found = puzzle_for(mistake)
                if not is_slip_of_the_finger(found.decision):
                    return found
                slip = slip or found
            tried.append(mistake.pk)
        if not tried:
            return None
    return slip if waiting.exclude(pk__in=tried).exists() else None


def puzzle_for(mistake: Mistake) -> Puzzle:
    """Rebuilds the position of a mistake.

    Raises a Refusal if the game's log is damaged, or holds no such mistake.
    """
    ended, seat = state_of(mistake.game), mistake.game.own_seat or 0
    decisions = review_seat(ended, seat).decisions if has_review(ended) else []
    if mistake.decision >= len(decisions) or not decisions[mistake.decision].cost:
        raise DamagedMistake
    decision = decisions[mistake.decision]
    return Puzzle(mistake, decision, as_it_stood(ended, seat, decision))


SET_SIZE = 10
MOST_OWN = 4
MOST_REPEATS = 3
RECENT = 60  # unsolved mistakes


def sets_of(who: Identity) -> QuerySet[PracticeSet]:
    return PracticeSet.objects.filter(**who.lookup("player__")).order_by("-pk")


def own_set(who: Identity, uuid: UUID) -> PracticeSet | None:
    return sets_of(who).filter(uuid=uuid).prefetch_related("exercises").first()


def unfinished_sets(who: Identity) -> dict[int, PracticeSet]:
    """The player's latest set and any that they began, if positions still wait in them.

    Each is under its number among all of the player's sets.
    """
    waiting = Q(exercises__cost=None, exercises__skipped=False)
    sets = sets_of(who).annotate(left=Count("exercises", filter=waiting), size=Count("exercises"))
    return {
        len(sets) - age: each
        for age, each in enumerate(sets)
        if each.left and (not age or each.left < each.size)
    }


def untouched_set(who: Identity, card: Card, habit: str) -> PracticeSet | None:
    """The latest set, if it is of this kind and nothing in it has been answered or skipped."""
    latest = sets_of(who).first()
    if latest is None or (latest.card, latest.habit) != (card.key, habit):
        return None
    touched = latest.exercises.filter(Q(skipped=True) | Q(cost__isnull=False))
    return None if touched.exists() else latest


def repeats_of(who: Identity) -> QuerySet[Repeat]:
    return Repeat.objects.filter(**who.lookup("player__"))


def will_return(who: Identity, scene: Scene) -> bool:
    return repeats_of(who).filter(scene=scene.code).exists()


def misses_to_return(practice_set: PracticeSet) -> int:
    missed = practice_set.exercises.filter(cost__gt=0).values("scene")
    return Repeat.objects.filter(player=practice_set.player_id, scene__in=missed).count()


def deal(who: Identity, card: Card, habit: str, now: datetime, random: Random) -> list[Exercise]:
    """Picks the positions of a new set, with the repeats last. A blank habit means a mix.

    They come unsaved and unnumbered.
    """
    due = repeats_of(who).filter(card=card.key, due_at__lte=now).order_by("due_at", "pk")
    dealt = [
        Exercise(scene=each.scene, habit=each.habit, mistake_id=each.mistake_id, is_repeat=True)
        for each in (due.filter(habit=habit) if habit else due)[:MOST_REPEATS]
    ]
    dealt += islice(_own(who, card, habit), MOST_OWN)
    habits = [habit] if habit else [each.habit for each in dealt] + _shuffled_habits(random)
    dealt += islice(_fresh(card, habits, random), SET_SIZE - len(dealt))
    random.shuffle(dealt)
    return sorted(dealt, key=lambda each: each.is_repeat)


def _shuffled_habits(random: Random) -> list[str]:
    return random.sample(list(HABITS), len(HABITS))


def _own(who: Identity, card: Card, habit: str) -> Iterator[Exercise]:
    """Yields the player's own unsolved mistakes, newest first.

    It leaves out those that wait as repeats.
    """
    waiting = mistakes_of(who).filter(solved_at=None, repeat=None)
    newest = waiting.select_related("game__review").order_by("-game__started_at", "-cost")
    likely = (
        mistake
        for mistake in newest[:RECENT]
        if not mistake.is_slip
        and mistake.game.mode_rules.card is card
        and not (habit and _is_filed_elsewhere(mistake, habit))
    )
    for mistake in islice(likely, MOST_OWN * MOST_TRIED):  # an older row may prove no use
        with suppress(Refusal):  # a damaged row is left for the audit
            puzzle = puzzle_for(mistake)
            if habit in ("", puzzle.habit) and not is_slip_of_the_finger(puzzle.decision):
                code, seen = Scene.of(puzzle.state).code, mistake.tries > 0
                yield Exercise(scene=code, habit=puzzle.habit, mistake=mistake, is_repeat=seen)


def _is_filed_elsewhere(mistake: Mistake, habit: str) -> bool:
    """Whether the stored review shows, without the solver, that the mistake is of another habit."""
    review = getattr(mistake.game, "review", None)
    filed = review.habit_costs if review else None
    return filed is not None and str(mistake.decision) not in filed.get(habit, {})


def _fresh(card: Card, habits: list[str], random: Random) -> Iterator[Exercise]:
    """Yields new positions for each habit in turn, skipping any that this card cannot give."""
    possible = set(habits)
    for habit in cycle(habits):
        if habit in possible and (scene := fresh_scene(card, habit, random)):
            yield Exercise(scene=scene.code, habit=habit)
            continue
        possible.discard(habit)
        if not possible:
            return
