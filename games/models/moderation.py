"""Evidence of foresight, and reviewers' decisions."""

from typing import Self, TypeVar

from django.db import models
from django.db.models import Q
from django.utils.formats import localize

from games.models.game import Game
from games.models.player import Player

REASON_LENGTH = 300
_Decision = TypeVar("_Decision", bound=models.Model)


class DecisionQuerySet(models.QuerySet[_Decision]):
    def in_force(self) -> Self:
        return self.filter(undone_at=None)


class Removal(models.Model):
    """A reviewer's decision to unrank one result or, with no game, to hide a player."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="removals")
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="removals")
    reason = models.CharField(max_length=REASON_LENGTH)
    # Names, not keys: the record outlives an admin's account.
    made_by = models.CharField(max_length=150)
    made_at = models.DateTimeField()
    undo_reason = models.CharField(max_length=REASON_LENGTH, blank=True)
    undone_by = models.CharField(max_length=150, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    objects = DecisionQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "removals and clearances"  # the admin lists them together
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
        if self.game:
            return f"{self.player}’s {self.game.score} on {localize(self.game.date)} removed"
        return f"{self.player} hidden"


class Evidence(models.Model):
    """A finished first attempt's evidence of foresight. It is a copy, which the audit checks."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True)
    # The logarithms of the four products, as in `solver.foresight.Logs`.
    gain_low = models.FloatField()
    gain_high = models.FloatField()
    edge_low = models.FloatField()
    edge_high = models.FloatField()
    strength = models.FloatField(db_index=True, help_text="The logarithm of the evidence.")
    is_quick = models.BooleanField(default=False, help_text="Near flawless, and too quick to tap.")

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["game"], condition=Q(is_quick=True), name="evidence_quick")]

    def __str__(self) -> str:
        return f"Evidence of game {self.game_id}"


class Unweighed(models.Model):
    """Marks a game that an earlier release stored, and that has yet to be weighed by today's rules.

    Without the mark, the audit would report its evidence as lost or wrong.
    """

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Game {self.game_id}, to be weighed"


class PlayerEvidence(models.Model):
    """The evidence of foresight in a player's latest ranked first attempts together.

    It is derived, and stored so that the queue need not add it up.
    """

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="evidence")
    games = models.PositiveSmallIntegerField()
    strength = models.FloatField(db_index=True, help_text="The logarithm of the evidence.")
    new_strength = models.FloatField(help_text="Less cleared games and the strongest flagged one.")
    is_flawless = models.BooleanField(default=False, help_text="The latest lost almost nothing.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Evidence of player {self.player_id}"


class Clearance(models.Model):
    """A reviewer's decision to take a flagged game, or else a flagged player, out of the queue."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="clearances")
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="clearances")
    # Names, not keys: the record outlives an admin's account.
    made_by = models.CharField(max_length=150)
    made_at = models.DateTimeField()
    undone_by = models.CharField(max_length=150, blank=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    objects = DecisionQuerySet.as_manager()

    class Meta:
        default_permissions = ("view", "add")
        permissions = [("undo_clearance", "Can undo clearance")]
        constraints = [
            models.UniqueConstraint(
                name="a_game_is_cleared_once", fields=["game"], condition=Q(undone_at=None)
            )
        ]

    def __str__(self) -> str:
        if self.game:
            return f"{self.player}’s {self.game.score} on {localize(self.game.date)} cleared"
        return f"{self.player} cleared"
