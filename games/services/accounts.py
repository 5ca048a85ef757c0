"""Giving a name to an account."""

from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from games.models import User
from games.rules import Refusal


class NameRefused(Refusal):
    sentence = "{reason}"


@transaction.atomic
def create(user: User) -> None:
    _claim(user.username, None)
    user.save()


@transaction.atomic
def rename(user: User, name: str) -> None:
    _claim(name, user)
    # Read again, so that nothing else that the caller's copy holds is written back.
    stored = User.objects.select_for_update().filter(pk=user.pk).first()
    if stored:
        stored.username = name
        stored.save()


def _claim(name: str, own: User | None) -> None:
    """Raises NameRefused unless the name is free, and keeps it so until the transaction ends.

    No constraint can tell lookalikes apart, so claims take turns on one row that all share.
    """
    kind = ContentType.objects.filter(app_label="games", model="user")
    list(kind.select_for_update(no_key=True).values_list("pk"))
    if reason := User.objects.why_refused(name, own):
        raise NameRefused(reason=reason)
