from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from games.models.game import Game
from games.models.player import Player

REASON_LENGTH = 300


class DailyBoard(models.Model):
    """A Daily that somebody has played, with its par and its perfect score."""

    date = models.DateField(unique=True)
    par = models.PositiveSmallIntegerField()
    perfect = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ("view",)
        ordering = ["-date"]

    def __str__(self) -> str:
        return f"Daily of {self.date}"

    def get_absolute_url(self) -> str:
        return reverse("daily_board", args=[self.date])


class Standing(models.Model):
    """A player's scores on one day's leaderboards. `services.standings` derives it."""

    date = models.DateField()
    player = models.ForeignKey(Player, models.CASCADE, related_name="standings", db_index=False)
    shown = models.BooleanField(help_text="A listed account that no admin has hidden.")
    first_score = models.PositiveSmallIntegerField(null=True, blank=True)
    best_score = models.PositiveSmallIntegerField(null=True, blank=True)
    tries = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_standing_a_day", fields=["player", "date"])
        ]
        indexes = [
            models.Index(
                fields=["date", f"-{column}", "player"],
                condition=Q(shown=True),
                name=f"standing_by_{column}",
            )
            for column in ("first_score", "best_score")
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.date}"


class RemovalQuerySet(models.QuerySet["Removal"]):
    def in_force(self) -> Self:
        return self.filter(undone_at=None)


class Removal(models.Model):
    """An admin's decision to take one result off the boards or, with no game, to hide a player."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="removals")
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="removals")
    reason = models.CharField(max_length=REASON_LENGTH)
    # Names, not keys: the record outlives an admin's account.
    made_by = models.CharField(max_length=150)
    made_at = models.DateTimeField()
    undo_reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    undone_by = models.CharField(max_length=150, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    objects = RemovalQuerySet.as_manager()

    class Meta:
        default_permissions = ("view", "add")
        permissions = [("undo_removal", "Can undo removal")]
        constraints = [
            models.UniqueConstraint(
                name="a_result_is_removed_once", fields=["game"], condition=Q(undone_at=None)
            ),
            models.UniqueConstraint(
                name="a_player_is_hidden_once",
                fields=["player"],
                condition=Q(undone_at=None, game=None),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.game} taken off the board" if self.game else f"{self.player} hidden"
