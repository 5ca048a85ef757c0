"""Giving a name to an account."""

from django.contrib.contenttypes.models import ContentType

from games.models import User
from games.rules import Refusal
from games.services.transactions import lock_again, lock_all, queued_transaction


class NameRefused(Refusal):
    sentence = "{reason}"


@queued_transaction()
def create(user: User) -> None:
    _claim(user.username, None)
    user.save()


@queued_transaction()
def rename(user: User, name: str) -> None:
    _claim(name, user)
    stored = lock_again(user)  # so that nothing else that the caller's copy holds is written back
    stored.username = name
    stored.save()


@queued_transaction()
def save_edited(user: User) -> None:
    """Stores an account as the admin has edited it, unless it has been deleted meanwhile."""
    _claim(user.username, User.objects.filter(pk=user.pk).first())
    if user.pk:
        lock_again(user)
    user.save()


@queued_transaction()
def store_password(user: User) -> None:
    """Stores the user's new password alone, which Django's forms would save with every field."""
    lock_again(user)
    user.save(update_fields=["password"])


def _claim(name: str, own: User | None) -> None:
    """Raises NameRefused unless the name is free, and keeps it so until the transaction ends.

    No constraint can tell lookalikes apart, so claims take turns on one row that all share.
    """
    lock_all(ContentType.objects.filter(app_label="games", model="user"))
    if reason := User.objects.why_refused(name, own):
        raise NameRefused(reason=reason)
