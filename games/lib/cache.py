"""Django's database cache, which here holds the counts behind every limit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.cache.backends.db import DatabaseCache
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone


class Cache(DatabaseCache):
    """A database cache that raises when a write fails.

    Django's returns False, which allauth takes for a limit that was reached.
    """

    def add(self, *arguments: Any, **options: Any) -> bool:
        with _raising_faults():
            return super().add(*arguments, **options)

    def set(self, *arguments: Any, **options: Any) -> None:
        with _raising_faults():
            super().set(*arguments, **options)

    def touch(self, *arguments: Any, **options: Any) -> bool:
        with _raising_faults():
            return super().touch(*arguments, **options)

    def clear_expired(self) -> None:
        """Deletes the expired keys, which Django does only when the table is full."""
        table = settings.CACHES["default"]["LOCATION"]
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE expires < %s", [now])


@contextmanager
def _raising_faults() -> Iterator[None]:
    """Raises any database error that the block swallowed, but for a key that is already there."""
    faults: list[DatabaseError] = []

    def note_faults(execute: Callable[..., Any], *statement: Any) -> Any:
        try:
            return execute(*statement)
        except DatabaseError as error:
            if not isinstance(error, IntegrityError):
                faults.append(error)
            raise

    # The transaction is ours so that its commit, where a full disk shows, is outside Django's.
    with transaction.atomic(), connection.execute_wrapper(note_faults):
        yield
        if faults:
            raise faults[0]
