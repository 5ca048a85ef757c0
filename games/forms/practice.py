"""What the practice pages send."""

from django.http import QueryDict

from games.forms.play import Malformed, keyword, parse_action
from games.rules import CLASSIC, Action, Card, Kind, card_named
from games.solver.habits import HABITS


def parse_try(data: QueryDict) -> Action:
    return parse_action(Kind.SCORE if "category" in data else Kind.ROLL, data)


def parse_tries(data: QueryDict) -> int | None:
    """Returns how many tries the page knew of, or None from a program that does not say."""
    typed = keyword(data, "tries")
    if typed and not (typed.isascii() and typed.isdigit() and len(typed) < 10):
        raise Malformed(problem="The field “tries” must be a whole number.")
    return int(typed) if typed else None


def parse_card(data: QueryDict) -> Card:
    return card_named(keyword(data, "card") or CLASSIC.key)


def parse_habit(data: QueryDict) -> str:
    """Returns the key of the habit to drill, or blank for a mix."""
    habit = keyword(data, "habit")
    if habit and habit not in HABITS:
        raise Malformed(problem="There is no such habit. Choose one from the list, or take a mix.")
    return habit
