"""What a board tells its styles, its scripts and its form."""

from datetime import date

from games.presenters.board_state import BoardState
from games.rules import Category, daily
from games.rules.translation import translated
from games.web import pieces


def facts(board: BoardState, made: Category | None) -> str:
    """The `data-` attributes of `#board`, which its styles and scripts read."""
    state, mode = board.state, board.state.mode
    waiting = board.addresses.play(mode, _named_day(board), replay=True)
    is_on = board.game is not None and not board.has_ended
    clock = ("paused" if state.paused else "running") if is_on else "stopped"
    values = {
        "mode": mode.key,
        "seats": mode.seats,
        "rows": len(mode.categories),
        "name": translated(mode.name) if mode.has_rivals else None,  # changes with the seats
        "totals": " ".join(map(str, state.totals)),
        "here": board.url if board.game else waiting,
        "waiting": waiting,  # leads to the game that a start has made
        "clock": clock if state.clock else None,
        "day": board.day and daily.stage_of(board.day, board.now),
        "made": made.key if made else None,
        "hinted": state.hinted_step,
        "can-hold": "" if is_on and state.can_hold else None,
    }
    return pieces.data_attributes(values)


def fields(board: BoardState) -> str:
    """The hidden fields that let the board's form start a game and say that it sends all holds."""
    values = {
        "board": 1,
        "mode": board.state.mode.key,
        "replace": board.game.uuid if board.game else None,
        "date": _named_day(board),
        "roll": 1 if board.state.mode.banks or not board.game else None,
    }
    return pieces.hidden_fields(values)


def _named_day(board: BoardState) -> date | None:
    """The date that the board's form names.

    It is None for a first attempt at today's Daily that has yet to start. Left open overnight,
    that page should start the next day's first attempt, and a replay's page must not.
    """
    is_todays_first = not (board.game or board.offers_replay) and board.day == daily.day_of(
        board.now
    )
    return None if is_todays_first else board.day
