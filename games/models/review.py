"""A game's stored review, its mistakes, and the practice that is made from them."""

from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse

from games.models.game import Game
from games.models.player import Player


class Review(models.Model):
    """The solver's verdict on the owner's seat in a finished game, kept for lists and stats."""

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
        return f"Luck {self.luck:+.1f}, Choices {self.cost:.1f}"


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


class PracticeSet(models.Model):
    """Positions dealt together, to be answered in order."""

    uuid = models.UUIDField(default=uuid4, unique=True, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="practice_sets")
    card = models.CharField(max_length=12)
    habit = models.CharField(max_length=40, blank=True, help_text="Blank for a mix.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Practice set {self.uuid}"

    def get_absolute_url(self) -> str:
        return reverse("practice_set", args=[self.uuid])


class Exercise(models.Model):
    """One position of a set, and the first answer to it."""

    practice_set = models.ForeignKey(
        PracticeSet, models.CASCADE, related_name="exercises", db_index=False
    )
    number = models.PositiveSmallIntegerField(help_text="Its place in the set, from 1.")
    scene = models.CharField(max_length=300)
    habit = models.CharField(max_length=40)
    mistake = models.ForeignKey(Mistake, models.SET_NULL, null=True, blank=True)
    is_repeat = models.BooleanField(default=False)
    skipped = models.BooleanField(default=False)
    category = models.CharField(max_length=20, blank=True, help_text="Blank for a reroll.")
    hold = models.JSONField(default=list, blank=True)
    cost = models.FloatField(null=True, blank=True, help_text="Empty until it is answered.")

    class Meta:
        default_permissions = ()
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="one_exercise_a_place", fields=["practice_set", "number"])
        ]

    def __str__(self) -> str:
        return f"Position {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("exercise", args=[self.practice_set.uuid, self.number])

    @property
    def is_answered(self) -> bool:
        return self.cost is not None

    @property
    def is_waiting(self) -> bool:
        return not (self.is_answered or self.skipped)


class Repeat(models.Model):
    """A missed position that is due to be dealt again. A right answer deletes it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="repeats", db_index=False)
    scene = models.CharField(max_length=300)
    card = models.CharField(max_length=12)
    habit = models.CharField(max_length=40)
    mistake = models.ForeignKey(Mistake, models.SET_NULL, null=True, blank=True)
    due_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="one_repeat_per_scene", fields=["player", "scene"])
        ]

    def __str__(self) -> str:
        return f"Due {self.due_at:%Y-%m-%d}"
