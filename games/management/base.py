from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection

from games.models import Game


def database_trouble(error: DatabaseError) -> CommandError:
    cause = str(error).splitlines()[0]
    return CommandError(
        f"Cannot use the database ({cause}): check DATABASE_URL and YACHT_DATA_DIR."
    )


class SiteCommand(BaseCommand):
    """A command that refuses to run unless the database already holds a site.

    With the wrong settings, it would otherwise work on a new and empty one.
    """

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            exists = Game._meta.db_table in connection.introspection.table_names()
        except DatabaseError as error:
            raise database_trouble(error) from None
        if not exists:
            raise CommandError(
                f"There is no site in {settings.DATABASES['default']['NAME']}: check "
                "YACHT_DATA_DIR and DATABASE_URL, or run `yacht serve` once to make one."
            )
        return super().execute(*args, **options)
