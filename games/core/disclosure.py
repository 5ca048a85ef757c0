"""What may be shown of a game: its seed, its dice and its review."""

from datetime import datetime
from enum import StrEnum

from games.models import Challenge, Game
from games.rules import Status, daily
from games.solver import review


class SeedHidden(StrEnum):
    PLAYING = "The seed stays hidden until the game ends."
    CHALLENGE = "The seed stays hidden until the challenge closes."


class DiceHidden(StrEnum):
    DAILY = "This Daily is still open, so you’ll see the dice after your own first attempt."
    CHALLENGE = "This challenge is still open, so you’ll see the dice after your own game."
    OWN_ENTRY = "You’re still playing these dice, so you’ll see them once your game is over."


def is_sealed(game: Game, now: datetime) -> bool:
    """Whether the game's challenge has yet to close, or would have if it had not been deleted."""
    return game.sealed_until is not None and now < game.sealed_until


def why_seed_hidden(game: Game, now: datetime) -> SeedHidden | None:
    """Why the game's owner may not see its seed yet, if there is a reason.

    The game that a challenge was made from is no secret: it had shown its seed already.
    """
    if game.status(now) is Status.PLAYING:
        return SeedHidden.PLAYING
    return SeedHidden.CHALLENGE if game.for_challenge and is_sealed(game, now) else None


def shown_seed(game: Game, now: datetime) -> str | None:
    """The seed if its owner may see it, else None. Pages and exports never read `game.seed`."""
    return None if why_seed_hidden(game, now) else game.seed


def why_challenge_seed_hidden(
    challenge: Challenge, readers_own: Game | None, now: datetime
) -> SeedHidden | None:
    """Why a reader may not see the seed of a challenge, or of anyone else's entry in it.

    It holds for admins too. `readers_own` is the reader's entry, if they have one.
    """
    if not challenge.is_closed(now):
        return SeedHidden.CHALLENGE
    return SeedHidden.PLAYING if _is_open(readers_own) else None


def why_dice_hidden(game: Game, readers_own: Game | None, now: datetime) -> DiceHidden | None:
    """Why a reader may not see the dice of someone else's game, if there is a reason.

    `readers_own` is their own first attempt at these dice: see `games.own_attempt_at`.
    """
    if readers_own and not _is_open(readers_own):
        return None
    if game.date and not daily.is_closed(game.date, now):
        return DiceHidden.DAILY
    if game.challenge and readers_own:
        return DiceHidden.OWN_ENTRY
    return DiceHidden.CHALLENGE if is_sealed(game, now) else None


def _is_open(game: Game | None) -> bool:
    return game is not None and game.logged_status == Status.PLAYING


def why_no_review(game: Game) -> review.NoReview | None:
    return review.why_no_review(game.mode_rules, Status(game.logged_status))
