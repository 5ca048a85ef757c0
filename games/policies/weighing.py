"""Whether a game has evidence of foresight, and whether evidence is enough for a flag."""

from enum import StrEnum
from math import log

from django.db.models import Q

from games.core import counting
from games.models import Game
from games.rules import Status
from games.solver.foresight import GAME_FLAG, PLAYER_FLAG

GAME_STRENGTH = log(GAME_FLAG)
PLAYER_STRENGTH = log(PLAYER_FLAG)


class Unweighable(StrEnum):
    NOT_A_DAILY = "not a Daily"
    UNFINISHED = "unfinished"
    REPLAY = "replay"  # its player is meant to know the dice


def why_no_evidence(game: Game, logged_status: str) -> Unweighable | None:
    """Why the game has no evidence of foresight, if it has none.

    The status is passed separately, so that a move can ask before it is stored.
    """
    if game.date is None:
        return Unweighable.NOT_A_DAILY
    if logged_status != Status.FINISHED:
        return Unweighable.UNFINISHED
    return None if counting.is_first_attempt(game) else Unweighable.REPLAY


def has_evidence() -> Q:
    return counting.first_attempts() & Q(date__isnull=False, logged_status=Status.FINISHED)
