"""Who a request is from, and the rows by which a browser becomes a player."""

from typing import Any, NamedTuple

from django.db import models

from games.models.player import Player, User


class Identity(NamedTuple):
    """Who is playing: an account, or else a guest. There may be no Player for them yet."""

    user_id: int | None = None
    guest_key: str = ""

    def lookup(self, prefix: str = "") -> dict[str, Any]:
        if self.user_id:
            return {f"{prefix}user_id": self.user_id}
        return {f"{prefix}guest_key": self.guest_key}


class GuestKey(models.Model):
    """The key of a browser that has joined another player, by a link or at a sign-in.

    It opens a guest's games. Once its player is an account, it only says where they went.
    """

    digest = models.CharField(max_length=64, primary_key=True, help_text="A hash of its cookie.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="guest_keys")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Key for {self.player}"


class DeviceLink(models.Model):
    """A link that makes another browser the same player. Using it deletes the row."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="A hash of its code.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="device_links")
    expires_at = models.DateTimeField()
    auth_hash = models.CharField(max_length=64, blank=True, help_text="An account's, when made.")
    leads_to = models.TextField(blank=True, help_text="The game that was being played.")
    sign_in_ends_at = models.FloatField(null=True, help_text="Its maker's, as a timestamp.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Link for {self.player}"


class SignOn(models.Model):
    """Who an account is at the provider of single sign-on."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="sign_on")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint("issuer", "subject", name="one_account_a_subject")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"
