from django.db import models
from django.db.models import Q

from games.models.player import Player


class PeriodTotal(models.Model):
    """A player's total in a week or month. Derived from their standings: see services.totals."""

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
