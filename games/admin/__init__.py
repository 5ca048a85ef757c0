"""Loads each feature's admin pages. Everything about a game is read-only there."""

from importlib import import_module

for module in (
    "games.moderation.admin",
    "games.moderation.day_admin",
    "games.challenges.admin",
    "games.clubs.admin",
    "games.admin.games",
    "games.accounts.admin",
    "games.accounts.admin",
):
    import_module(module)
