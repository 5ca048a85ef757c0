from argparse import ArgumentParser
from pathlib import Path
from shlex import quote
from typing import Any

from django.core.management.base import CommandError
from django.db import connection

from games.lib import time
from games.maintenance import backups
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = "Copies a live SQLite site, secret key included, into a new folder, and checks the copy."
    takes_an_earlier_version = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder",
            nargs="?",
            type=Path,
            help="A folder that does not exist yet. Default: yacht-backup-<UTC time>.",
        )

    def handle(self, *args: Any, folder: Path | None, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(backups.ON_POSTGRESQL)
        folder = folder or Path(f"yacht-backup-{time.now():%Y%m%d-%H%M%S}")
        if folder.is_file() or any(folder.glob("*")):
            raise CommandError(f"{folder} already holds something: name a new folder.")
        backups.back_up(folder)
        self.stdout.write(
            f"Backed up to {folder}. `yacht restore {quote(str(folder))}` brings it back."
        )
