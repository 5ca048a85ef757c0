"""Puts a card, a Daily and a choice into words, as every page does."""

from collections.abc import Mapping
from datetime import date

from django.utils.translation import gettext as _

from games.lib.formatting import dated, listed, remembered_by_language, tenths
from games.rules import Card, Category
from games.rules.translation import translated
from games.solver import Option, Position


def card_name(card: Card) -> str:
    return translated(card.title)


@remembered_by_language
def category_names(card: Card) -> Mapping[Category, str]:
    return {category: translated(category.name) for category in card.categories}


def daily_title(day: date) -> str:
    """Names a Daily in text that leaves the site."""
    return _("Yacht Dice Daily, %(day)s") % {"day": dated(day, "j F Y")}


def _about(position: Position, option: Option) -> dict[str, object]:
    """What a sentence about an option can name: its points and category, or the faces held."""
    if option.category:
        points = option.category.score(position.dice)
        return {"points": points, "category": translated(option.category.name)}
    return {"faces": listed(position.kept(option))}


def describe(position: Position, option: Option) -> str:
    if option.category:
        return _("Score %(points)d in %(category)s") % _about(position, option)
    return _("Hold %(faces)s") % _about(position, option) if option.hold else _("Reroll all five")


def what_you_did(position: Position, option: Option) -> str:
    if option.category:
        return _("You scored %(points)d in %(category)s.") % _about(position, option)
    if option.hold:
        return _("You held %(faces)s.") % _about(position, option)
    return _("You rerolled all five.")


def what_was_better(position: Position) -> str:
    best = position.best
    if best.category:
        return _("Scoring %(points)d in %(category)s was better.") % _about(position, best)
    if best.hold:
        return _("Holding %(faces)s was better.") % _about(position, best)
    return _("Rerolling all five was better.")


def cost(points: float) -> str:
    """Writes a cost to a tenth of a point, but never as 0.0 for a choice that cost something."""
    return _("under 0.1") if points and not round(points, 1) else tenths(points)


def to_come(position: Position, option: Option) -> float:
    """An option's points to come as pages show them: the best option's, less its cost as shown.

    Rounded by itself, it could be a tenth out from what the option is said to lose.
    """
    return round(round(position.best.value, 1) - round(position.cost(option), 1), 1)
