"""The admin. Everything about a game is read-only there, even to a superuser."""

from django.contrib import admin

from games.admin import boards, games, players, removals

__all__ = ["boards", "games", "players", "removals"]

admin.site.site_header = admin.site.site_title = "Yacht Dice admin"
admin.site.index_title = "Boards, games and players"
