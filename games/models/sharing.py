"""What a game's owner hands to others: a link to read it, or a seat to claim."""

import secrets

from django.db import models
from django.urls import reverse

from games.models.game import Game
from games.models.player import User


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Share(models.Model):
    """A read-only link to a finished game. Withdrawing it deletes the row."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True)
    token = models.CharField(max_length=32, default=new_token, unique=True, editable=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Link to {self.game}"

    def get_absolute_url(self) -> str:
        return reverse("shared", args=[self.token])


class Claim(models.Model):
    """The right to a copy of a shared game, for one seat's player.

    It is a promise to a player kept on the device, deleted once their copy is made, or else a link.
    """

    game = models.ForeignKey(Game, models.CASCADE, related_name="claims", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="claims")
    code = models.CharField(max_length=32, default=new_token, unique=True, editable=False)
    expires_at = models.DateTimeField(
        null=True, blank=True, help_text="A link's. Using it ends it."
    )

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="one_claim_a_seat", fields=["game", "seat"])]

    def __str__(self) -> str:
        return f"Seat {self.seat} of {self.game}"

    def get_absolute_url(self) -> str:
        return reverse("claim", args=[self.code])
