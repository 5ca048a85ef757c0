"""One position on a board, to be tried, and the answer to a try."""

from typing import NamedTuple, TypedDict

from django.utils.translation import gettext as _

from games.review.pages import Judged, judged
from games.rules import Hold, Mode, State
from games.solver import Option
from games.solver.drills import decision_at
from games.solver.habits import Habit, habit_of
from games.solver.review import Decision
from games.web import pieces


class Link(NamedTuple):
    words: str
    address: str


class Framing(NamedTuple):
    """What a board says of where its position comes from."""

    badge: str
    source: str
    way_out: Link
    method: str = "post"
    can_skip: bool = False


class PuzzlePage(TypedDict):
    framing: Framing
    mode: Mode
    state: State
    refusal: str
    move_fields: str
    dice: list[pieces.Die]
    rows: list[pieces.Row]
    pending: pieces.Row | None  # the one that waits to be confirmed
    totals: list[tuple[str, int]]


class AnswerPage(TypedDict):
    tried: Judged
    before: Judged | None  # the choice in the game that it comes from
    habit: Habit | None
    fate: str
    links: list[Link]  # the first is the way on


def puzzle_page(
    state: State,
    framing: Framing,
    move_fields: str,
    refusal: str = "",
    held: Hold = (),
    pending: str = "",
) -> PuzzlePage:
    state = state._replace(held=held)
    rows = pieces.rows(state, (), playable=True, pending=pending)
    return {
        "framing": framing,
        "mode": state.mode,
        "state": state,
        "refusal": refusal,
        "move_fields": move_fields,
        "dice": pieces.dice(state, playable=True),
        "rows": rows,
        "pending": next((row for row in rows if row.pending), None),
        "totals": [(_("Total"), state.totals[0])],
    }


def answer_page(
    state: State,
    tried: Option,
    fate: str,
    links: list[Link],
    before: Decision | None = None,
) -> AnswerPage:
    decision = decision_at(state, tried)
    return {
        "tried": judged(decision, explain=True),
        "before": judged(before) if before else None,
        "habit": habit_of(decision.position, tried),
        "fate": fate,
        "links": links,
    }
