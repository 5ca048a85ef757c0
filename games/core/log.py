"""Reads a game's log, and rebuilds the game's state from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from django.db import connection

from games.models import Game, GameQuerySet, Move
from games.models.move import from_digits
from games.rules import LogEntry, Refusal, State, state_after

_COLUMNS = ("kind", "at", "held", "dice", "category", "points")
_LINE = ", ".join(("sequence", *_COLUMNS))
_PACKED = {
    "sqlite": f"group_concat(printf('%%s,%%s,%%s,%%s,%%s,%%s,%%s', {_LINE}), ';')",
    "postgresql": f"string_agg(format('%%s,%%s,%%s,%%s,%%s,%%s,%%s', {_LINE}), ';')",
}
BATCH = 200


class DamagedLog(Refusal):
    sentence = (
        "Part of this game is missing or damaged, so it can’t continue. Start a new game, and "
        "please tell the site’s admin."
    )


def _entry(kind: str, at: datetime, held: str, dice: str, key: str, points: int | None) -> LogEntry:
    if dice.strip("123456") or len(dice) not in (0, 5) or held.strip("01234"):
        raise ValueError(f"No roll has the dice {dice!r} and the holds {held!r}.")
    # Times are stored in UTC, but SQLite hands them back with no zone.
    return LogEntry(kind, at.replace(tzinfo=UTC), from_digits(held), from_digits(dice), key, points)


def entry_of(move: Move) -> LogEntry:
    return _entry(move.kind, move.at, move.held, move.dice, move.category, move.points)


def _readable(rows: Iterable[Sequence[Any]]) -> list[LogEntry]:
    """Turns rows into log entries.

    An unreadable row is left out, so `state_from` finds the log short.
    """
    log = []
    for row in rows:
        with suppress(ValueError):
            log.append(_entry(*row))
    return log


def log_of(game: Game) -> list[LogEntry]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {packed_log_column()} FROM games_game WHERE id = %s", [game.pk])
        [packed] = cursor.fetchone() or [None]
    return unpacked(packed)


def packed_log_column() -> str:
    """SQL for a game's whole log as one text, so that it comes with the game's own row."""
    return f"(SELECT {_PACKED[connection.vendor]} FROM games_move WHERE game_id = games_game.id)"


def unpacked(packed: str | None) -> list[LogEntry]:
    lines = filter(None, map(_unpacked_line, packed.split(";"))) if packed else ()
    return [entry for _, entry in sorted(lines)]


@lru_cache(maxsize=4096)  # each move of a game reads the same lines again
def _unpacked_line(line: str) -> tuple[int, LogEntry] | None:
    try:
        sequence, kind, at, held, dice, key, points = line.split(",")
        scored = int(points) if points else None
        return int(sequence), _entry(kind, datetime.fromisoformat(at), held, dice, key, scored)
    except ValueError:
        return None


def state_from(game: Game, log: Sequence[LogEntry]) -> State:
    """Replays the log into the game's state, or raises DamagedLog.

    The log must have been read with the game or after it.
    """
    if len(log) < game.log_length:
        raise DamagedLog
    try:
        state = state_after(game.opening_state(), log)
    except (Refusal, ValueError):
        raise DamagedLog from None
    # A move may have landed between reading the game and its log, outdating the selection.
    return state._replace(held=from_digits(game.held)) if len(log) == game.log_length else state


def salvaged(game: Game, log: Sequence[LogEntry]) -> tuple[State, DamagedLog | None]:
    """Returns the game's state for showing, and any damage to its log.

    A damaged log gives the state that its usable entries lead to.
    """
    try:
        return state_from(game, log), None
    except DamagedLog as damage:
        state = game.opening_state()
        for entry in log:
            with suppress(Refusal, ValueError):
                state = state_after(state, [entry])
        return state, damage


def state_of(game: Game) -> State:
    return state_from(game, log_of(game))


def in_batches(games: GameQuerySet) -> Iterator[list[Game]]:
    """Yields the games a batch at a time.

    No cursor stays open between batches, so a slow reader holds nothing up.
    """
    last = 0
    while batch := list(games.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield batch
        last = batch[-1].pk


def with_states(games: GameQuerySet) -> Iterator[tuple[Game, State, DamagedLog | None]]:
    """Yields each game with what `salvaged` makes of its log."""
    for batch in in_batches(games.prefetch_related("challenge")):
        rows: dict[int, list[Sequence[Any]]] = defaultdict(list)
        moves = Move.objects.filter(game__in=batch).order_by("game_id", "sequence")
        for row in moves.values_list("game_id", *_COLUMNS):
            rows[row[0]].append(row[1:])
        for game in batch:
            yield game, *salvaged(game, _readable(rows[game.pk]))
