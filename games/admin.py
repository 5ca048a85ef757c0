"""Loads each feature's admin pages. Everything about a game is read-only there."""

import games.accounts.admin
import games.challenges.admin
import games.clubs.admin
import games.maintenance.admin
import games.moderation.admin
import games.moderation.day_admin  # noqa: F401
