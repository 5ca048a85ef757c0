"""Decides whether a game is a first attempt or a replay, and which of a player's figures it feeds.

Only this module reads `Game.is_replay`.
"""

from enum import StrEnum

from django.db.models import F, Q

from games.models import Game
from games.rules import Status


class Uncounted(StrEnum):
    REPLAY = "replay"
    KNOWN_DICE = "known dice"
    CHALLENGE = "challenge"
    COACHED = "coached"
    NO_SEAT = "no seat"


def is_first_attempt(game: Game) -> bool:
    """Whether this is the player's first game on its dice. Every game but a replay is."""
    return not game.is_replay


def first_attempts(prefix: str = "") -> Q:
    """The query form of `is_first_attempt`. A `prefix` such as `game__` leads to the game."""
    return Q(**{f"{prefix}is_replay": False})


def replay_column() -> F:
    """The column that is true for a replay, to select or to sort by. First attempts sort first."""
    return F("is_replay")


def played_here() -> Q:
    """Matches every game but the imported ones, which count only in their owner's own figures."""
    return Q(imported=False)


def why_apart(game: Game) -> Uncounted | None:
    """Why the game is left out of its mode's average, best and streak, if it is."""
    if game.own_seat is None:
        return Uncounted.NO_SEAT
    if game.for_challenge:
        return Uncounted.CHALLENGE
    return None if is_first_attempt(game) else Uncounted.REPLAY


def in_mode_figures() -> Q:
    return first_attempts() & Q(for_challenge=False) & played_by_owner()


def played_by_owner() -> Q:
    """Matches every game but the shared ones in which the owner had no seat."""
    return Q(own_seat__isnull=False)


def why_never_best(game: Game) -> Uncounted | None:
    """Why the game's score cannot be a personal best, if it cannot."""
    return Uncounted.COACHED if game.coached else None


def may_be_best() -> Q:
    return Q(coached=False)


def dice_were_known(game: Game) -> bool:
    """Whether the player had met these dice before, so that the odds say little of their play."""
    return not is_first_attempt(game)


def on_unknown_dice(prefix: str = "") -> Q:
    return first_attempts(prefix)


def why_choices_uncounted(game: Game) -> Uncounted | None:
    """Why the game adds nothing to practice or to figures on luck and choices, if so."""
    if dice_were_known(game):
        return Uncounted.KNOWN_DICE
    return Uncounted.COACHED if game.coached else None


def choices_counted(prefix: str = "") -> Q:
    """Matches the games whose choices count. A `prefix` such as `game__` leads to the game."""
    return on_unknown_dice(prefix) & Q(**{f"{prefix}coached": False})


class NoChallenge(StrEnum):
    """What a game would have to be, for a challenge to be made from it."""

    MODE = "a solo Traditional or Classic game"
    IMPORTED = "a game played on this site"
    ENTRY = "a game with its own dice"
    USED = "a game that hasn’t been one before"
    UNFINISHED = "a finished game"
    COACHED = "a game played without hints"


def why_no_challenge(game: Game) -> NoChallenge | None:
    """Why a challenge cannot be made from the game, if it cannot."""
    if not game.mode_rules.takes_challenges:
        return NoChallenge.MODE
    if game.imported:
        return NoChallenge.IMPORTED
    if game.for_challenge:
        return NoChallenge.ENTRY
    if game.sealed_until and not game.challenge_id:  # others may know its dice
        return NoChallenge.USED
    if game.logged_status != Status.FINISHED:
        return NoChallenge.UNFINISHED
    return NoChallenge.COACHED if game.coached else None
