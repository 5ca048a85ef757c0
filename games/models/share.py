import secrets

from django.db import models
from django.urls import reverse

from games.models.game import Game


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
