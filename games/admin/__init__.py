"""The admin. Everything about a game is read-only there, even to a superuser."""

from games.admin import (
    boards,
    challenges,
    clearances,
    clubs,
    games,
    groups,
    players,
    removals,
)

__all__ = [
    "boards",
    "challenges",
    "clearances",
    "clubs",
    "games",
    "groups",
    "players",
    "removals",
]
