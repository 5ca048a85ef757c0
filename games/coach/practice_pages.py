"""Choosing a practice set, the way through it, its summary, and what becomes of a position."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.models import Exercise, PracticeSet
from games.review.puzzles import Framing, Link
from games.rules import Dice, card_named
from games.rules.translation import translatable, translated
from games.solver import Option
from games.solver.drills import Scene
from games.solver.habits import HABITS, habit_of
from games.web import words

WILL_RETURN = translatable("You’ll get this puzzle again another day.")


def fate_of_mistake(*, missed: bool, is_solved: bool, will_return: bool) -> str:
    """Says whether a practised mistake will return.

    It goes by what is stored now, since an answer's page can be opened again at any time.
    """
    if will_return:
        return (
            _(WILL_RETURN)
            if missed
            else " ".join([_("Only your first answer counted."), _(WILL_RETURN)])
        )
    if is_solved and missed:
        return _("You’ve already solved this one, so it won’t come back.")
    if is_solved:
        return _("You’ve solved this one, so it won’t come back.")
    return _("You haven’t solved this one yet.")


class Result(NamedTuple):
    exercise: Exercise
    dice: Dice
    verdict: str
    grade: str  # a class of the review's grades
    best: str  # kept back until it is answered


def option_given(exercise: Exercise) -> Option:
    position = Scene.from_code(exercise.scene).position
    if exercise.category:
        return position.commit(position.card.category(exercise.category))
    return position.reroll(tuple(exercise.hold))


def framing(exercise: Exercise, size: int, way_out: Link) -> Framing:
    source = _("From your own game") if exercise.mistake_id else _("New puzzle")
    if exercise.is_repeat:
        source = _("You missed this one before")
    badge = _("%(number)d of %(size)d") % {"number": exercise.number, "size": size}
    return Framing(badge, source, way_out, can_skip=True)


def fate(exercise: Exercise, *, will_return: bool) -> str:
    if exercise.cost:
        return (
            _(WILL_RETURN)
            if will_return
            else _("You’ve got it right since, so it won’t come back.")
        )
    was_owed = exercise.is_repeat or exercise.mistake_id
    return _("Solved! This one won’t come back.") if was_owed and not will_return else ""


def _result(exercise: Exercise) -> Result:
    position = Scene.from_code(exercise.scene).position
    if exercise.cost is None:
        return Result(exercise, position.dice, _("Skipped"), "", _("Try it now"))
    # Translators: whether the player's answer in practice was wrong or right.
    verdict, grade = (_("Missed"), "mistake") if exercise.cost else (_("Right"), "best")
    best = position.best if exercise.cost else option_given(exercise)
    move = words.describe(position, best)
    labelled = _("Best: %(move)s") % {"move": move} if exercise.cost else move
    return Result(exercise, position.dice, verdict, grade, labelled)


def title_of(practice_set: PracticeSet) -> str:
    drilled = HABITS.get(practice_set.habit)
    card = translated(card_named(practice_set.card).name)
    return " · ".join([translated(drilled.name) if drilled else _("A mix"), card])


def summary_page(practice_set: PracticeSet, returning: int) -> dict[str, Any]:
    exercises = list(practice_set.exercises.all())
    costs: dict[str, float] = {}
    for each in exercises:
        position = Scene.from_code(each.scene).position
        if each.cost and (shown := habit_of(position, option_given(each))):
            costs[shown.key] = costs.get(shown.key, 0.0) + each.cost
    return {
        "practice_set": practice_set,
        "title": title_of(practice_set),
        "results": [_result(each) for each in exercises],
        "right": sum(each.cost == 0 for each in exercises),
        "answered": sum(each.cost is not None for each in exercises),
        "returning": returning,
        "weakest": HABITS[max(costs, key=costs.__getitem__)] if costs else None,
    }
