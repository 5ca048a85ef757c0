import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from config.data_folder import DATABASE_FILE, KEY_FILE
from games.lib import time
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = "Copies a live SQLite site, secret key included, into a new data folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder",
            nargs="?",
            type=Path,
            help="A folder that does not exist yet. Default: yacht-backup-<UTC time>.",
        )

    def handle(self, *args: Any, folder: Path | None, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL: back it up with pg_dump.")
        folder = folder or Path(f"yacht-backup-{time.now():%Y%m%d-%H%M%S}")
        if folder.is_file() or any(folder.glob("*")):
            raise CommandError(f"{folder} already holds something: name a new folder.")
        try:
            _copy_into(folder)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot write the backup to {folder} ({error}).") from None
        self.stdout.write(f"Backed up to {folder}. To restore, use a copy as YACHT_DATA_DIR.")


def _copy_into(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place when whole, so that a failed backup never looks like a good one.
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.mkdir(mode=0o700)
        connection.ensure_connection()
        with closing(sqlite3.connect(draft / DATABASE_FILE)) as copy:
            connection.connection.backup(copy)
        (draft / KEY_FILE).write_text(settings.SECRET_KEY)
        draft.rename(folder)
