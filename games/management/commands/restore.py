from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from config import data_folder, environment, restoring, right_database
from games.lib.files import KEY_FILE
from games.management.base import add_noinput, agrees


class Command(BaseCommand):
    help = "Makes the configured database, SQLite or an empty PostgreSQL, what a backup holds."
    requires_system_checks: list[str] = []  # some open the database, which may be damaged

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", type=Path, help="A backup's folder or zip, or a stopped site's data folder."
        )
        add_noinput(parser, "Do not ask before replacing a database.")

    @right_database.trouble_in_a_sentence()
    def handle(self, *args: Any, folder: Path, interactive: bool, **options: Any) -> None:
        source, file = folder.expanduser().resolve(), right_database.sqlite_file()
        restoring.check_may_restore(source)
        with restoring.checked_copy(source) as copy:
            self.stdout.write(f"The backup is sound. {restoring.contents_of(copy)}")
            question = f"Set {file} aside, and go back to this backup?"
            if interactive and file and file.exists() and not agrees(self, question):
                raise CommandError("Nothing was changed. --noinput restores without asking.")
            key = data_folder.note(copy.parent, KEY_FILE)
            replaced = restoring.restore(source, copy)
        self.stdout.write(f"Restored {source}.")
        if replaced:
            self.stdout.write(f"What it replaced is in {replaced}.")
        if key and environment.text("YACHT_SECRET_KEY") not in ("", key):
            self.stdout.write(
                f"To keep people signed in, set YACHT_SECRET_KEY from {source / KEY_FILE}."
            )
