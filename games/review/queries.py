"""A decision as it stood, and whether a position is in one of the visitor's open games."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from django.db import connection

from games.core.log import with_states
from games.lib import time
from games.models import Game, Identity
from games.rules import Action, Dice, Kind, State, Status, play
from games.solver import Option, Position
from games.solver.review import Decision


def as_it_stood(ended: State, seat: int, decision: Decision) -> State:
    """One seat's card and dice at a decision, as a solo game."""
    turns = ended.turns_of(seat)
    return ended._replace(
        mode=replace(ended.mode, seats=1),
        turns=tuple(turn._replace(seat=0) for turn in turns[: decision.round - 1]),
        rolls=turns[decision.round - 1].rolls[: decision.roll],
        logged_status=Status.PLAYING,
        logged_end=None,
    )


def option_for(state: State, action: Action) -> Option:
    """The solver's option that an action amounts to. Raises a Refusal if it is illegal."""
    after, _ = play(state, action._replace(confirmed=True), time.now())
    position = Position.of(state)
    return position.reroll(after.held) if after.rolls else position.commit(after.turns[-1].category)


class NoAnalysis(StrEnum):
    IN_PLAY = (
        "You have this roll in a game right now, so we can’t analyse it. Make your move, then "
        "come back."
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
    in_play = {_in_any_order(Position.of(state)) for state in deciding}
    return NoAnalysis.IN_PLAY if _in_any_order(position) in in_play else None


def _in_any_order(position: Position) -> Position:
    return replace(position, dice=tuple(sorted(position.dice)))


_LAST_ROLLS = """
    SELECT id, (
        SELECT dice FROM games_move WHERE game_id = games_game.id AND kind = %s
        ORDER BY sequence DESC LIMIT 1
    )
    FROM games_game
    WHERE logged_status = %s AND player_id = (SELECT id FROM games_player WHERE {column} = %s)
"""


def open_games_that_rolled(who: Identity, dice: Dice) -> list[State]:
    """The player's open games whose latest roll has these faces.

    Hundreds may be open, so only the logs of these are read.
    """
    [(column, value)] = who.lookup().items()
    with connection.cursor() as cursor:
        values = [Kind.ROLL.value, Status.PLAYING.value, value]
        cursor.execute(_LAST_ROLLS.format(column=column), values)
        rolls = cursor.fetchall()
    faces = sorted(map(str, dice))
    alike = [pk for pk, rolled in rolls if sorted(rolled or "") == faces]
    return (
        [state for _, state, _ in with_states(Game.objects.filter(pk__in=alike))] if alike else []
    )
