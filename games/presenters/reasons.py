"""Why the best option beats the chosen one, in a player's terms."""

from games.presenters.words import listed
from games.rules import Category
from games.solver import Option, Position
from games.solver.prospects import Prospect, prospects


def why(position: Position, chosen: Option) -> str:
    best = position.best
    if best.category or chosen.category:
        return f"{_outlook(position, best)} {_outlook(position, chosen)}"
    better, worse = prospects(position, best), prospects(position, chosen)
    aim = max(better, key=lambda category: better[category].points - worse[category].points)
    sentences = [
        f"{_holding(position, best)} {_scores_in(aim, better[aim])}.",
        f"{_holding(position, chosen)} {_scores_in(aim, worse[aim])}.",
    ]
    if _turn_average(better) < _turn_average(worse):
        sentences.append(
            "That scores more this turn, but tends to use up categories that pay more later."
        )
    return " ".join(sentences)


def _outlook(position: Position, option: Option) -> str:
    if option.category:
        return _commit_outlook(position, option.category)
    endings = prospects(position, option)
    aim = max(endings, key=lambda category: endings[category].points)
    return (
        f"{_holding(position, option)} {_scores_in(aim, endings[aim])}, "
        f"and averages {_turn_average(endings):.0f} over all the ways the turn can end."
    )


def _commit_outlook(position: Position, category: Category) -> str:
    points = category.score(position.dice)
    if len(position.turn.open) == 1:
        return f"Stopping here scores {points} in {category.name}."
    worth = round(position.usual_worth(category), 1)
    verdict = f"gains {points - worth:.1f}" if points >= worth else f"gives up {worth - points:.1f}"
    return f"Kept open, {category.name} would usually be worth {worth}, so {points} now {verdict}."


def _holding(position: Position, option: Option) -> str:
    return f"Holding {listed(position.kept(option))}" if option.hold else "Rerolling all five"


def _scores_in(category: Category, prospect: Prospect) -> str:
    if not prospect.chance:
        return f"never leads to {category.name}"
    how_often = f"{prospect.chance:.0%}" if prospect.chance >= 0.01 else "under 1%"
    points = prospect.points / prospect.chance
    return f"leads to {category.name} {how_often} of the time, for about {points:.0f} points"


def _turn_average(endings: dict[Category, Prospect]) -> float:
    return sum(prospect.points for prospect in endings.values())
