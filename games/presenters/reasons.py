"""Why the best option beats the chosen one, in a player's terms."""

from collections.abc import Callable, Iterable

from games.presenters.words import listed
from games.rules import Category
from games.solver import Option, Position
from games.solver.prospects import Prospect, prospects

_CATCH_ALLS = ("choice", "chance")  # any dice fit, so a chance of making them says nothing


def why(position: Position, chosen: Option) -> str:
    best = position.best
    if best.category or chosen.category:
        return f"{_outlook(position, best)} {_outlook(position, chosen)}"
    better, worse = prospects(position, best), prospects(position, chosen)
    aim = _aim(better, lambda category: better[category].points - worse[category].points)
    more, less = _turn_average(better), _turn_average(worse)
    averages = f"The turn averages {more:.1f} points against {less:.1f}"
    if more - less < position.cost(chosen) / 2:
        averages += ", and the first leaves you better categories for later"
    if aim is None:
        return f"{_holding(position, best)} beats {_holding(position, chosen).lower()}. {averages}."
    return (
        f"{_holding(position, best)} {_ends_in(aim, better[aim])}. "
        f"{_holding(position, chosen)} {_ends_in(aim, worse[aim])}. {averages}."
    )


def _aim(categories: Iterable[Category], merit: Callable[[Category], float]) -> Category | None:
    aims = [each for each in categories if each.key not in _CATCH_ALLS and merit(each) > 0]
    return max(aims, key=merit, default=None)


def _outlook(position: Position, option: Option) -> str:
    if option.category:
        return _commit_outlook(position, option.category)
    endings = prospects(position, option)
    aim = _aim(endings, lambda category: endings[category].points)
    average = f"{_holding(position, option)} averages {_turn_average(endings):.1f} points this turn"
    return f"{average}, and {_ends_in(aim, endings[aim])}." if aim else f"{average}."


def _commit_outlook(position: Position, category: Category) -> str:
    points = category.score(position.dice)
    if len(position.turn.open) == 1:
        return f"Stopping here scores {points} in {category.name}."
    worth = round(position.usual_worth(category), 1)
    verdict = f"{'gains' if points >= worth else 'loses'} {abs(points - worth):.1f}"
    return f"Saving {category.name} for later is worth about {worth}, so {points} now {verdict}."


def _holding(position: Position, option: Option) -> str:
    return f"Holding {listed(position.kept(option))}" if option.hold else "Rerolling all five"


def _ends_in(category: Category, prospect: Prospect) -> str:
    if not prospect.chance:
        return f"never ends in {category.name}"
    how_often = f"{prospect.chance:.0%}" if prospect.chance >= 0.01 else "under 1%"
    points = prospect.points / prospect.chance
    return f"ends in {category.name} {how_often} of the time, for about {points:.0f}"


def _turn_average(endings: dict[Category, Prospect]) -> float:
    return sum(prospect.points for prospect in endings.values())
