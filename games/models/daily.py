"""What the Daily's leaderboards are read from."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.formats import localize

from games.models.player import Player


class DailyBoard(models.Model):
    """A Daily that somebody has played, with its par and its perfect score."""

    date = models.DateField(unique=True)
    par = models.PositiveSmallIntegerField()
    perfect = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ("view",)
        ordering = ["-date"]
        verbose_name, verbose_name_plural = "Daily", "Dailies"

    def __str__(self) -> str:
        return f"Daily of {localize(self.date)}"

    def get_absolute_url(self) -> str:
        return reverse("daily_board", args=[self.date])


class Standing(models.Model):
    """A player's scores on one day's leaderboards. It is worked out from their games."""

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


class PeriodTotal(models.Model):
    """A player's total in a week or month. It is worked out from their standings."""

    period = models.CharField(max_length=8, help_text="Such as 2026-W52 or 2026-12.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="totals", db_index=False)
    shown = models.BooleanField(help_text="A listed account that no admin has hidden.")
    total = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_total_a_period", fields=["player", "period"])
        ]
        indexes = [
            models.Index(
                fields=["period", "-total", "player"], condition=Q(shown=True), name="table_order"
            )
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.period}"
