from django.db import models

from games.models.player import Player


class DeviceLink(models.Model):
    """A link that makes another browser the same player. Using it deletes the row."""

    digest = models.CharField(max_length=64, primary_key=True, help_text="A hash of its code.")
    player = models.ForeignKey(Player, models.CASCADE, related_name="device_links")
    expires_at = models.DateTimeField()
    auth_hash = models.CharField(max_length=64, blank=True, help_text="An account's, when made.")
    masked_cookie = models.TextField(blank=True, help_text="A guest's, readable with the code.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Link for {self.player}"
