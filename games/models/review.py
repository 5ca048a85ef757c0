from django.db import models
from django.db.models import Q

from games.models.game import Game


class Review(models.Model):
    """The solver's verdict on a finished game's first seat, kept for lists and stats."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True)
    luck = models.FloatField()
    cost = models.FloatField()
    choices = models.PositiveSmallIntegerField()
    best_choices = models.PositiveSmallIntegerField()
    hold_cost = models.FloatField(help_text="The part of the cost that went on holds.")
    category_costs = models.JSONField(help_text="By the category that each turn ended in.")
    habit_costs = models.JSONField(
        null=True, blank=True, help_text="By habit and decision. Empty in older rows, until filed."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Luck {self.luck:+.1f}, cost {self.cost:.1f}"


class Mistake(models.Model):
    """A costly decision, offered again as practice until it is solved."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="mistakes", db_index=False)
    decision = models.PositiveSmallIntegerField(help_text="Its place in the review, from 0.")
    cost = models.FloatField()
    is_slip = models.BooleanField(
        null=True, blank=True, help_text="Of the finger. Empty in older rows, until a chore says."
    )
    tries = models.PositiveIntegerField(default=0)
    solved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["game"], condition=Q(is_slip=None), name="mistake_unsorted"),
        ]
        constraints = [
            models.UniqueConstraint(name="one_mistake_per_decision", fields=["game", "decision"])
        ]

    def __str__(self) -> str:
        return f"Decision {self.decision}, cost {self.cost:.1f}"
