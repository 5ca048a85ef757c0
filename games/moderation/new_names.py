"""The names of accounts and clubs that a reviewer has yet to see."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from games.core.transactions import lock_again, lock_player, queued_transaction
from games.models import Club, Identity, NewName, User

SHOWN = 60


@queued_transaction()
def note(named: User | Club, *, is_rename: bool = False) -> None:
    """Puts a name before every reviewer. Call it in the transaction that stores the name."""
    if isinstance(named, User):
        lock_player(Identity(named.pk))  # so that they have a page to link to before they play
    whose = {"user" if isinstance(named, User) else "club": named}
    NewName.objects.filter(**whose).delete()
    NewName.objects.create(**whose, is_rename=is_rename)


def _unseen_by(reviewer: User) -> QuerySet[NewName]:
    return NewName.objects.filter(club__deleted_at=None).exclude(seen_by=reviewer)


def context_for(reviewer: User) -> dict[str, Any]:
    """The newest names that the reviewer has not marked as seen, and how many there are in all."""
    unseen = _unseen_by(reviewer)
    newest = unseen.select_related("user__player", "club").order_by("-pk")[:SHOWN]
    return {"new_names": list(newest), "new_names_count": unseen.count()}


@queued_transaction()
def mark_seen(reviewer: User, ids: Collection[int], *, and_older: bool = False) -> None:
    """Marks the names that a page showed, so that any given since then stay new."""
    unseen = _unseen_by(lock_again(reviewer))
    seen = unseen.filter(pk__lte=max(ids, default=0)) if and_older else unseen.filter(pk__in=ids)
    reviewer.names_seen.add(*seen.values_list("pk", flat=True))
