"""What the site's commands share: the check that there is a site, and asking for a yes."""

import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from config import preparation, right_database
from config.right_database import trouble_in_a_sentence
from games.models import Game


class SiteCommand(BaseCommand):
    """A command that refuses to run unless the database holds a site of this version."""

    takes_an_earlier_version = False

    def execute(self, *args: Any, **options: Any) -> str | None:
        with trouble_in_a_sentence():
            if Game._meta.db_table not in right_database.configured_tables():
                raise CommandError(
                    f"There is no site in {settings.DATABASES['default']['NAME']}: check "
                    "YACHT_DATA_DIR and DATABASE_URL, or run `yacht serve` once to make one."
                )
            if not self.takes_an_earlier_version and preparation.is_behind():
                raise CommandError("The database has yet to be upgraded: run `yacht serve` first.")
            return super().execute(*args, **options)


def add_noinput(parser: ArgumentParser, explanation: str) -> None:
    parser.add_argument(
        "--noinput", "--no-input", action="store_false", dest="interactive", help=explanation
    )


def agrees(command: BaseCommand, question: str) -> bool:
    command.stdout.write(f"{question} [y/N] ", ending="")
    command.stdout.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")
