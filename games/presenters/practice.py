"""A practice position on a board, and the answer to a try."""

from typing import TypedDict

from games.models import Game
from games.presenters import pieces
from games.presenters.review import Judged, judged
from games.queries.practice import Puzzle
from games.rules import Hold, Mode, State
from games.solver import Option


class PuzzlePage(TypedDict):
    game: Game
    mode: Mode
    state: State
    refusal: str
    move_fields: str
    dice: list[pieces.Die]
    rows: list[pieces.Row]
    totals: list[tuple[str, int]]
    left: int


class AnswerPage(TypedDict):
    game: Game
    tried: Judged
    before: Judged
    left: int


def puzzle_page(
    puzzle: Puzzle, left: int, move_fields: str, refusal: str = "", held: Hold = ()
) -> PuzzlePage:
    state = puzzle.state._replace(held=held)
    return {
        "game": puzzle.mistake.game,
        "mode": state.mode,
        "state": state,
        "refusal": refusal,
        "move_fields": move_fields,
        "dice": pieces.dice(state, playable=True),
        "rows": pieces.rows(state, (), playable=True),
        "totals": [("Total", puzzle.decision.banked)],
        "left": left,
    }


def answer_page(puzzle: Puzzle, tried: Option, left: int) -> AnswerPage:
    decision = puzzle.decision
    again = decision._replace(chosen=tried, cost=decision.position.cost(tried))
    return {
        "game": puzzle.mistake.game,
        "tried": judged(again, explain=True),
        "before": judged(decision),
        "left": left,
    }
