from datetime import datetime, timedelta
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse

from games.models.clubs import Club
from games.models.player import Player
from games.rules import MODES, Mode

LIFETIME = timedelta(days=7)


def is_open(now: datetime) -> Q:
    """Matches the challenges that are still open: the opposite of `Challenge.is_closed`."""
    return Q(closed_at=None, created_at__gt=now - LIFETIME)


class Challenge(models.Model):
    """One set of dice that several people each play once. Its entries are games."""

    uuid = models.UUIDField("id", default=uuid4, unique=True, editable=False)
    mode = models.CharField(max_length=12)
    seed = models.CharField(max_length=64, editable=False)
    maker = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="challenges")
    maker_name = models.CharField(max_length=150, blank=True, help_text="A guest's.")
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="challenges")
    rematch_of = models.OneToOneField(
        "self", models.SET_NULL, null=True, blank=True, related_name="rematch"
    )
    created_at = models.DateTimeField(db_index=True)
    closed_at = models.DateTimeField(null=True, blank=True, help_text="If its maker closed it.")

    class Meta:
        default_permissions = ("view", "delete")

    def __str__(self) -> str:
        return f"{self.mode_rules.name} challenge {str(self.uuid)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.uuid])

    @property
    def mode_rules(self) -> Mode:
        return MODES[self.mode]

    @property
    def closes_at(self) -> datetime:
        return self.closed_at or self.created_at + LIFETIME

    def is_closed(self, now: datetime) -> bool:
        return self.closed_at is not None or now >= self.closes_at


class VacatedPlace(models.Model):
    """The score of a player who was deleted after the close, so that nobody else moves up."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="vacated_places")
    score = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.score} in {self.challenge}"
