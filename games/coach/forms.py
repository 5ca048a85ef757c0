"""What the practice pages send."""

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.lib import time
from games.review.forms import parse_try
from games.rules import CLASSIC, Card, State, card_named, play
from games.rules.errors import Unconfirmed
from games.solver.habits import HABITS
from games.web.forms import Malformed, is_set, keyword


def unconfirmed(data: QueryDict, state: State) -> str:
    """The key of the category to ask about first, as a game would, or else blank.

    Only a board without JavaScript sends `ask`. With it, the page asks by itself.
    """
    if is_set(data, "ask"):
        try:
            play(state, parse_try(data), time.now())
        except Unconfirmed:
            return keyword(data, "category")
    return ""


def parse_tries(data: QueryDict) -> int | None:
    """Returns how many tries the page knew of, or None from a program that does not say."""
    typed = keyword(data, "tries")
    if typed and not (typed.isascii() and typed.isdigit() and len(typed) < 10):
        raise Malformed(problem=_("The field “tries” must be a whole number."))
    return int(typed) if typed else None


def parse_card(data: QueryDict) -> Card:
    return card_named(keyword(data, "card") or CLASSIC.key)


def parse_habit(data: QueryDict) -> str:
    """Returns the key of the habit to drill, or blank for a mix."""
    habit = keyword(data, "habit")
    if habit and habit not in HABITS:
        raise Malformed(
            problem=_("That isn’t one of the habits. Pick one from the list, or try a mix.")
        )
    return habit
