import secrets
from datetime import date
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.urls import reverse

from games.models.player import Player

CLUB_NAME_LENGTH = 40
ASIDE_REASON_LENGTH = 200
MEMBERS_EACH = 500
CLUBS_EACH = 20  # that one player may be in


def new_invite() -> str:
    return secrets.token_urlsafe(16)


class Club(models.Model):
    """A private group of accounts, with its own leaderboards for the Daily.

    A deleted one stays as a nameless row for Rivals, while two past members have a Daily result.
    """

    uuid = models.UUIDField("id", default=uuid4, unique=True, editable=False)
    name = models.CharField(max_length=CLUB_NAME_LENGTH)
    invite = models.CharField(max_length=32, default=new_invite, unique=True, editable=False)
    created_at = models.DateTimeField()
    deleted_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        default_permissions = ("view", "delete")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.uuid])

    @property
    def invite_path(self) -> str:
        return reverse("club_invite", args=[self.invite])


class PresentMembers(models.Manager["Membership"]):
    def get_queryset(self) -> models.QuerySet["Membership"]:
        return super().get_queryset().filter(left_at=None)


class Membership(models.Model):
    """One stay in a club. It is kept when it ends, so that the results of its time stand.

    `objects` and `club.memberships` hold present members. A join to `memberships` meets all stays.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    joined_at = models.DateTimeField()
    is_host = models.BooleanField(default=False)
    left_at = models.DateTimeField(null=True, blank=True)
    was_removed = models.BooleanField(default=False)
    last_day = models.DateField(
        default=date.max, help_text="Of the last Daily that they had finished when they left."
    )

    objects = PresentMembers()
    ever = models.Manager["Membership"]()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                name="one_membership_each", fields=["club", "player"], condition=Q(left_at=None)
            ),
            models.UniqueConstraint(name="one_host", fields=["club"], condition=Q(is_host=True)),
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.club}"


class SetAside(models.Model):
    """A host's decision to take one day of a member's off the club's leaderboards.

    It belongs to the player and not the membership, so leaving and joining again keeps it.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="set_asides", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="set_asides")
    date = models.DateField()
    reason = models.CharField(max_length=ASIDE_REASON_LENGTH)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="set_aside_once", fields=["club", "date", "player"])
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.date}, set aside in {self.club}"
