"""The transaction that every service writes in, and the order in which it may lock rows.

Two transactions that lock in one order can never wait for each other. SQLite has no row locks, but
the order is checked there too, so that a mistake shows in any test.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import local
from typing import TypeVar

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model, QuerySet

from games.lib.write_queue import queued_writes
from games.models import Challenge, Club, Game, GuestKey, Identity, Player, User
from games.rules import Refusal

_Row = TypeVar("_Row", bound=Model)

# Every other row belongs to one of these, and is written only with that one locked.
# The first is the single row that all claims on names, and changes of admins, share.
_LOCK_ORDER: tuple[type[Model], ...] = (ContentType, User, Player, Club, Challenge, Game)


class LockedOutOfOrder(RuntimeError):
    """A fault in a service, which could deadlock on PostgreSQL."""


class _Thread(local):
    held: dict[type[Model], set[int]] | None = None  # by the outermost transaction


_thread = _Thread()


@contextmanager
def queued_transaction() -> Iterator[None]:
    """Runs the block as one transaction, which on SQLite first waits its turn to write."""
    outer = _thread.held
    _thread.held = {} if outer is None else outer
    try:
        with queued_writes(), transaction.atomic():
            yield
    finally:
        _thread.held = outer


def lock_all(rows: QuerySet[_Row]) -> list[int]:
    """Locks the rows until the transaction ends, and returns the ids of those that still exist.

    Lock all that you need of one model in one call, which takes them in the order of their ids.
    """
    ids = list(_locking(rows).values_list("pk", flat=True))
    _check_order(rows.model, ids)
    return ids


def lock_first(rows: QuerySet[_Row]) -> _Row | None:
    """Locks the first of the rows and returns it as it is now, or None if there is none."""
    row = _locking(rows).first()
    _check_order(rows.model, [row.pk] if row else [])
    return row


def lock_again(row: _Row) -> _Row:
    """Locks a row that was read earlier, and returns it as it is now.

    If it has gone, this raises DoesNotExist, which `web.middleware` answers with a sentence.
    """
    rows: QuerySet[_Row] = QuerySet(row._meta.model)
    found = _locking(rows).get(pk=row.pk)
    _check_order(rows.model, [row.pk])
    return found


def _locking(rows: QuerySet[_Row]) -> QuerySet[_Row]:
    # A stronger lock would also block the check of foreign keys, which comes last, at a commit.
    return rows.select_for_update(of=["self"], no_key=True).order_by("pk")


def _check_order(model: type[Model], ids: list[int]) -> None:
    held = _thread.held
    if held is None or held.get(model, set()).issuperset(ids):
        return
    if later := held.keys() & _LOCK_ORDER[_LOCK_ORDER.index(model) + 1 :]:
        raise LockedOutOfOrder(f"Lock a {model.__name__} before a {later.pop().__name__}.")
    held.setdefault(model, set()).update(ids)


class AccountDeleted(Refusal):
    sentence = "This account has just been deleted."


class GuestMoved(Refusal):
    sentence = "This browser’s games have just moved, so nothing happened. Try again."


def lock_player(who: Identity) -> Player:
    """Locks the player until the transaction ends, and returns them, making the row if need be."""
    if player := lock_first(Player.objects.filter(**who.lookup())):
        return player
    if who.user_id and not lock_all(User.objects.filter(pk=who.user_id)):
        raise AccountDeleted
    if not who.user_id and GuestKey.objects.filter(digest=who.guest_key).exists():
        raise GuestMoved
    return lock_again(Player.objects.get_or_create(**who.lookup())[0])


def lock_owner(game: Game) -> int:
    """Locks whoever owns the game now, which a sign-in may have just changed."""
    while not lock_all(Player.objects.filter(pk=game.player_id)):
        game.refresh_from_db(fields=["player"])
    return game.player_id
