"""The shape of what the board's templates receive. `Board.context` builds it."""

from typing import TypedDict

from games.models import Game
from games.presenters.board_state import BoardState
from games.presenters.endings import Ending
from games.presenters.records import Records
from games.rules import Mode, Turn
from games.web import pieces


class Urls(TypedDict):
    game: str
    start: str
    roll: str
    score: str
    aside: str  # where the button beside Roll goes


class RushCard(TypedDict):
    patterns: list[pieces.Pattern]
    in_hand: pieces.Pattern | None
    banks: tuple[Turn, ...]
    seconds_left: float | None
    paused: bool


class BoardContext(TypedDict):
    """The board's template context.

    Every key is always there, since a template is slow to find one missing.
    """

    board: BoardState
    game: Game | None
    mode: Mode
    path: str
    query: str
    urls: Urls
    facts: str  # attributes of #board, for its styles and scripts
    move_fields: str
    board_fields: str
    status: str
    step: str
    seat: str
    names: list[str]
    column_names: list[str]
    counters: list[pieces.Counters]
    totals: list[tuple[str, int]]
    dice: list[pieces.Die]
    buttons: list[pieces.Buttons]
    rows: list[pieces.Row]
    rush: RushCard | None
    prompt: str
    announcement: str
    refusal: str
    pending: pieces.Row | None
    asking: str
    hints: list[tuple[str, float]]
    cheer: str
    records: Records | None
    ending: Ending | None
    neighbours: list[str]  # of a past game
