"""Django's database cache, which here holds the counts behind every limit."""

from collections.abc import Callable
from typing import Any

from django.core.cache.backends.db import DatabaseCache
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.utils import timezone


class Cache(DatabaseCache):
    def _base_set(self, *arguments: Any, **options: Any) -> bool:
        """Raises what Django swallows. allauth takes a failed write for a limit that was reached.

        Only a key that is already there is an ordinary failure.
        """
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
            is_stored: bool = super()._base_set(*arguments, **options)  # type: ignore[misc]
            if faults:
                raise faults[0]
        return is_stored

    def clear_expired(self) -> None:
        """Django does this only when the table is full."""
        with connection.cursor() as cursor:
            self._cull(connection.alias, cursor, timezone.now(), 0)  # type: ignore[attr-defined]
