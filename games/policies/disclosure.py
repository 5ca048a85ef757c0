"""What may be shown of a game: its seed, and its review."""

from datetime import datetime
from enum import StrEnum

from django.db.models import Q

from games.models import Game
from games.models.game import has_status
from games.rules import MODES, Status
from games.solver import review


class SeedHidden(StrEnum):
    PLAYING = "Not shown until the game ends."


def why_seed_hidden(game: Game, now: datetime) -> SeedHidden | None:
    """It is hidden from everyone alike, admins included."""
    return SeedHidden.PLAYING if game.status(now) is Status.PLAYING else None


def seed_shown(now: datetime) -> Q:
    return ~has_status(Status.PLAYING, now)


def shown_seed(game: Game, now: datetime) -> str | None:
    """Pages and exports take a seed from here, and never from the game."""
    return None if why_seed_hidden(game, now) else game.seed


def why_no_review(game: Game) -> review.NoReview | None:
    return review.why_no_review(game.mode_rules, Status(game.logged_status))


def reviewed() -> Q:
    modes = [key for key, mode in MODES.items() if mode.has_review]
    return Q(mode__in=modes, logged_status=Status.FINISHED)
