from django.db import models

from games.models.clubs import Club
from games.models.player import User


class NewName(models.Model):
    """Marks the name that an account, or else a club, now has as one for reviewers to see.

    A rename replaces the row, so that nobody has seen the next name.
    """

    user = models.OneToOneField(User, models.CASCADE, null=True, related_name="+")
    club = models.OneToOneField(Club, models.CASCADE, null=True, related_name="+")
    is_rename = models.BooleanField(default=False)
    seen_by = models.ManyToManyField(User, related_name="names_seen")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.user or self.club)
