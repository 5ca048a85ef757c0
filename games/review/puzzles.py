"""One position on a board, to be tried, and the answer to a try."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.review.pages import judged
from games.rules import Hold, State
from games.solver import Option
from games.solver.drills import decision_at
from games.solver.habits import habit_of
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


def puzzle_page(
    state: State,
    framing: Framing,
    move_fields: str,
    refusal: str,
    held: Hold,
    pending: str = "",
) -> dict[str, Any]:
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
        "pending": next((row for row in rows if row.pending and row.question), None),
        "totals": [(_("Total"), state.totals[0])],
    }


def answer_page(
    state: State,
    tried: Option,
    fate: str,
    links: list[Link],
    before: Decision | None = None,
) -> dict[str, Any]:
    decision = decision_at(state, tried)
    return {
        "tried": judged(decision, explain=True),
        "before": judged(before) if before else None,  # the choice in the game that it comes from
        "habit": habit_of(decision.position, tried),
        "fate": fate,
        "links": links,  # the first is the way on
    }
