from django.db import models

from games.models.player import Player


class Subtotal(models.Model):
    """A player's games added up as far as one of them, so that a page adds only the later ones.

    It is a copy, and deleting one loses nothing. A migration that changes what is added up, or the
    columns that it comes from, deletes them all.
    """

    player = models.ForeignKey(Player, models.CASCADE, related_name="subtotals", db_index=False)
    zone = models.CharField(max_length=64, help_text="The time zone that its days are in.")
    games = models.PositiveIntegerField(help_text="How many it covers, in the order started.")
    last_start = models.DateTimeField()
    last_id = models.BigIntegerField()
    last_end = models.DateTimeField(help_text="No game that it counts as ended did so later.")
    open_games = models.JSONField(help_text="How each stood, by id. A move in one outdates this.")
    sums = models.JSONField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_subtotal_each", fields=["player", "zone", "games"])
        ]

    def __str__(self) -> str:
        return f"Subtotal of {self.games} games"
