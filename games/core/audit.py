"""Checks a game's log by playing each move again, through the rules and the game's seed."""

from collections.abc import Sequence
from typing import NamedTuple

from games import rules
from games.core.columns import move_for
from games.core.log import entry_of
from games.models import Game, Move
from games.rules import Action, Kind, LogEntry, State, daily, play


class Fault(NamedTuple):
    subject: str
    sentence: str
    repaired: bool = False

    def __str__(self) -> str:
        return f"{self.subject}: {self.sentence}{' Repaired.' if self.repaired else ''}"


_MOVE_COLUMNS = ("sequence", "turn", "seat", "roll", "held", "dice", "category", "points")


class CheckedLog(NamedTuple):
    """The entries before the first fault, and the state that they lead to."""

    state: State
    entries: list[LogEntry]
    fault: str | None = None


class _BadMove(Exception):
    pass


def check_log(game: Game, moves: Sequence[Move]) -> CheckedLog:
    state = game.opening_state()
    if game.date and game.seed != daily.seed_of(game.date):
        return CheckedLog(state, [], "its seed is not its date.")
    if game.challenge and (game.seed, game.mode) != (game.challenge.seed, game.challenge.mode):
        return CheckedLog(state, [], "its seed or card is not its challenge's.")
    entries: list[LogEntry] = []
    for sequence, move in enumerate(moves):
        try:
            state, entry = _play_again(game, sequence, state, move)
        except _BadMove as error:
            return CheckedLog(state, entries, f"move {sequence} {error}")
        entries.append(entry)
    if len(entries) < game.log_length:
        # Not a figure to rebuild: that would hide the loss.
        fault = f"the log ends after {len(entries)} of its {game.log_length} moves."
        return CheckedLog(state, entries, fault)
    return CheckedLog(state, entries)


def _play_again(game: Game, sequence: int, state: State, move: Move) -> tuple[State, LogEntry]:
    if move.sequence != sequence:
        raise _BadMove("is missing from the log.")
    try:
        held = entry_of(move).held
        action = Action(Kind(move.kind), None, held, move.category, confirmed=True)
        after, entry = play(state, action, move.at)
    except rules.Refusal as refusal:
        raise _BadMove(f"({move.kind}) is illegal. {refusal}") from None
    except ValueError:
        raise _BadMove(f"({move.kind}) is illegal. Its dice or holds are impossible.") from None
    if entry is None:
        raise _BadMove(f"({move.kind}) repeats the one in force.")
    right = move_for(game, sequence, state, entry)
    for name in _MOVE_COLUMNS:
        if (logged := getattr(move, name)) != (expected := getattr(right, name)):
            raise _BadMove(f"has {name} {logged}, but the rules give {expected}.")
    return after, entry
