"""A review, for the page and as JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

from django.utils.translation import pgettext_lazy

from games.review import reasons
from games.review.verdicts import in_whole_points, verdict_on
from games.rules import Category, Dice, Hold
from games.solver import Option
from games.solver.averages import luck_share
from games.solver.habits import Habit, habit_of
from games.solver.review import Decision, SeatReview
from games.solver.skill import skill_of
from games.web import charts, words

COSTLIEST = 2
_MATTERS = 1  # points that a choice must cost, to lead a review
ALTERNATIVES = 4
_GRADES = ((8, "Blunder"), (3, "Mistake"), (1, "Slip"), (0, "Close"))  # by the cost exceeded
_GRADE_NAMES = {
    "Blunder": pgettext_lazy("a choice's grade", "Blunder"),
    "Mistake": pgettext_lazy("a choice's grade", "Mistake"),
    "Slip": pgettext_lazy("a choice's grade", "Slip"),
    "Close": pgettext_lazy("a choice's grade", "Close"),
    "Best": pgettext_lazy("a choice's grade", "Best"),
    "Forced": pgettext_lazy("a choice's grade", "Forced"),
}


class Shown(NamedTuple):
    words: str
    hold: Hold
    final: float  # the score that it leads to, on average
    cost: float
    is_chosen: bool


class Judged(TypedDict):
    decision: Decision
    dice: Dice
    grade: str
    grade_name: str
    did: str
    better: str
    chosen: Shown
    best: Shown
    options: list[Shown]
    why: reasons.Explanation | None


class Step(Judged):
    """One decision of a review, with the card as it stood."""

    index: int  # among the seat's decisions
    card: list[tuple[str, int | None]]  # as it stood: each category's points, unless it was open
    habit: Habit | None


def grade(decision: Decision) -> str:
    return "Forced" if decision.position.is_forced else grade_of_cost(decision.cost)


def grade_of_cost(cost: float) -> str:
    return next((name for above, name in _GRADES if cost > above), "Best")


def _shown(decision: Decision, option: Option, played: str) -> Shown:
    position = decision.position
    name = words.describe(position, option)
    final = decision.banked + words.to_come(position, option)
    return Shown(name, option.hold, final, position.cost(option), name == played)


def judged(decision: Decision, *, explain: bool = False) -> Judged:
    position = decision.position
    played = words.describe(position, decision.chosen)
    options = [_shown(decision, option, played) for option in position.top_options(ALTERNATIVES)]
    chosen = _shown(decision, decision.chosen, played)
    return {
        "decision": decision,
        "dice": position.dice,
        "grade": grade(decision),
        "grade_name": str(_GRADE_NAMES[grade(decision)]),
        "did": words.what_you_did(position, decision.chosen),
        "better": words.what_was_better(position) if decision.cost else "",
        "chosen": chosen,
        "best": options[0],
        "options": options if any(each.is_chosen for each in options) else [*options, chosen],
        "why": reasons.explain(position, decision.chosen) if explain and decision.cost else None,
    }


def seat_page(review: SeatReview, name: str) -> dict[str, Any]:
    costliest = [each for each in review.costliest(COSTLIEST) if each.cost > _MATTERS]
    steps, choices = _steps(review.decisions), review.choices
    return {
        "name": name,
        "score": review.score,
        "verdict": verdict_on(review.card, review.score, review.cost),
        **in_whole_points(review.score, review.luck, review.cost),
        "choices": len(choices),
        "best_choices": sum(not each.cost for each in choices),
        "chart": _chart(review, costliest),
        "costliest": [steps[review.decisions.index(each)] for each in costliest],
        "decisions": steps,
        "errors": [each for each in steps if each["decision"].cost],
    }


def _steps(decisions: Sequence[Decision]) -> list[Step]:
    steps: list[Step] = []
    filled: dict[Category, int] = {}
    for index, decision in enumerate(decisions):
        position, chosen = decision.position, decision.chosen
        steps.append(
            {
                **judged(decision, explain=True),
                "index": index,
                "card": [(each.name, filled.get(each)) for each in position.card.categories],
                "habit": habit_of(position, chosen),
            }
        )
        if chosen.category:
            filled[chosen.category] = chosen.category.score(position.dice)
    return steps


def _chart(review: SeatReview, costliest: Sequence[Decision]) -> charts.Chart:
    """Charts the expected final score. A roll moves it either way, and a choice only down."""
    rounds = review.decisions[-1].round

    def x_of(decision: Decision) -> float:
        return 100 * (decision.round - 1 + decision.roll / 3) / rounds

    points = [(0.0, review.expected)]
    for each in review.decisions:
        points += [(x_of(each), each.expected_final(o)) for o in (each.position.best, each.chosen)]
    scale = charts.Scale.around([value for _, value in points])
    at = charts.percent
    return charts.Chart(
        scale.labels(),
        [charts.Label(at(100 * (n + 0.5) / rounds), str(n + 1)) for n in range(rounds)],
        line=charts.path([(x, scale.y(value)) for x, value in points]),
        reference=charts.Label(at(scale.y(review.expected)), ""),
        markers=charts.numbered(
            [(x_of(each), scale.y(each.expected_final(each.chosen))) for each in costliest]
        ),
    )


def seat_json(review: SeatReview) -> dict[str, Any]:
    return {
        "expected": review.expected,
        "luck": review.luck,
        "cost": review.cost,
        "score": review.score,
        "skill": skill_of(review.cost),
        "luck_share": luck_share(review.card, review.score, review.cost),
        "decisions": [
            {
                "round": each.round,
                "roll": each.roll,
                "dice": list(each.position.dice),
                "chosen": option_json(each.chosen),
                "best": option_json(each.position.best),
                "luck": each.luck,
                "cost": each.cost,
                "grade": grade(each).lower(),
                "expected_final": each.expected_final(each.chosen),
            }
            for each in review.decisions
        ],
    }


def option_json(option: Option) -> dict[str, Any]:
    if option.category:
        return {"score": option.category.key, "value": option.value}
    return {"hold": list(option.hold), "value": option.value}
