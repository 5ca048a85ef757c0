"""What the analysis board keeps from a player: help with a game that they are still playing."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from games.rules import State, Status
from games.solver import Position


class NoAnalysis(StrEnum):
    ON_THE_TABLE = (
        "This position is on your table in an open game, so it is not analysed here. "
        "Make your move first, then come back."
    )


def why_no_analysis(position: Position, own_games: Iterable[State]) -> NoAnalysis | None:
    """Why the player may not analyse this position: it is in one of their open games.

    A hint marks its game as coached, and the analysis board must not be a way around that.
    """
    deciding = (
        state
        for state in own_games
        if state.logged_status is Status.PLAYING and state.rolls and not state.mode.banks
    )
    on_tables = {_in_any_order(Position.of(state)) for state in deciding}
    return NoAnalysis.ON_THE_TABLE if _in_any_order(position) in on_tables else None


def _in_any_order(position: Position) -> Position:
    return replace(position, dice=tuple(sorted(position.dice)))
