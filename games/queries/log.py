"""Reading the roll log, and replaying it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from django.db import connection

from games import rules
from games.models import Game, GameQuerySet, Move
from games.models.move import from_digits
from games.rules import Entry, State

_COLUMNS = ("kind", "at", "held", "dice", "category", "points")
_LOG = f"SELECT {', '.join(_COLUMNS)} FROM games_move WHERE game_id = %s ORDER BY sequence"
BATCH = 200


def _entry(kind: str, at: datetime, held: str, dice: str, key: str, points: int | None) -> Entry:
    # Times are stored in UTC, but SQLite hands them back with no zone.
    return Entry(kind, at.replace(tzinfo=UTC), from_digits(held), from_digits(dice), key, points)


def entry_of(move: Move) -> Entry:
    return _entry(move.kind, move.at, move.held, move.dice, move.category, move.points)


def log_of(game: Game) -> list[Entry]:
    """In SQL, since every move reads it: see games.sql."""
    with connection.cursor() as cursor:
        cursor.execute(_LOG, [game.pk])
        return [_entry(*row) for row in cursor.fetchall()]


def replayed(game: Game, log: Sequence[Entry]) -> State:
    state = rules.replay(game.opening_state(), log)
    # A move may have landed between reading the game and its log, outdating the selection.
    return state._replace(held=from_digits(game.held)) if len(log) == game.log_length else state


def state_of(game: Game) -> State:
    return replayed(game, log_of(game))


def in_batches(games: GameQuerySet) -> Iterator[list[Game]]:
    """No cursor stays open between batches, so a slow reader holds nothing up."""
    last = 0
    while batch := list(games.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield batch
        last = batch[-1].pk


def with_states(games: GameQuerySet) -> Iterator[tuple[Game, State]]:
    for batch in in_batches(games):
        logs: dict[int, list[Entry]] = defaultdict(list)
        moves = Move.objects.filter(game__in=batch).order_by("game_id", "sequence")
        for row in moves.values_list("game_id", *_COLUMNS):
            logs[row[0]].append(_entry(*row[1:]))
        for game in batch:
            yield game, replayed(game, logs[game.pk])
