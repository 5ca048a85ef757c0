import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q

from games import time


def fold(username: str) -> str:
    """One spelling for all the ways to type a name. SQLite folds only ASCII by itself."""
    return unicodedata.normalize("NFKC", username.strip()).casefold()


class FoldingUserManager(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_username=fold(username or ""))


class User(AbstractUser):
    folded_username = models.TextField(unique=True, editable=False)

    objects: ClassVar[FoldingUserManager] = FoldingUserManager()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_username = fold(self.username)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        super().clean()
        others = User.objects.exclude(pk=self.pk)
        if self.username and others.filter(folded_username=fold(self.username)).exists():
            raise ValidationError("A user with that username already exists.")


class Player(models.Model):
    user = models.OneToOneField(User, models.CASCADE, null=True, blank=True)
    guest_key = models.CharField(  # noqa: DJ001 (accounts have none, and it is unique)
        max_length=64, unique=True, null=True, editable=False, help_text="A hash of their secret."
    )
    last_seen = models.DateField(default=time.today, help_text="Kept up for guests only.")
    listed = models.BooleanField(default=True, help_text="The player's choice to be on boards.")
    is_demo = models.BooleanField("demo", default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="player_is_account_or_guest",
                condition=Q(user__isnull=False, guest_key__isnull=True)
                | Q(user__isnull=True, guest_key__isnull=False) & ~Q(guest_key=""),
            )
        ]

    def __str__(self) -> str:
        return self.user.username if self.user else f"Guest {self.pk}"
