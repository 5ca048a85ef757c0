"""Django's SQLite backend, which takes a checkpoint only while nobody can write.

Before 3.51.3, SQLite can lose a commit that starts the write-ahead log afresh during another
connection's checkpoint. Its automatic checkpoints hold no write lock, so they are turned off.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

LOG_BYTES = 4 * 2**20  # as SQLite's own default


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        # A log that starts afresh is cut back to this, so its size says when it is full again.
        connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        return connection

    def commit(self) -> None:
        super().commit()
        with suppress(OSError, sqlite3.OperationalError):  # the next commit tries again
            if Path(f"{self.settings_dict['NAME']}-wal").stat().st_size > LOG_BYTES:
                self.checkpoint()

    def checkpoint(self) -> None:
        """Copies the log into the database, or raises OperationalError if someone is writing.

        SQLite's own FULL checkpoint would go ahead without the lock if it could not get it.
        """
        with closing(sqlite3.connect(self.settings_dict["NAME"], timeout=0)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            self.connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
