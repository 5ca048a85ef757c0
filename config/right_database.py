"""Stops a command that would work on the wrong database, and says how to go on.

The data folder remembers which database it served last.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from pkgutil import iter_modules
from shlex import quote
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error, connection

from config import data_folder
from config.data_folder import RESTORING, SERVES
from games.lib import time
from games.lib.files import DATABASE_FILE, write_whole
from games.maintenance import backups

_logger = logging.getLogger(__name__)

_TABLES_OF_PEOPLE = {"games_player", "games_user"}
_NO_LOG = b"\x01\x01"  # bytes 18 and 19 of a SQLite file that keeps no write-ahead log


def check(command: str) -> None:
    """Raises CommandError unless the configured database is the one for this folder and code."""
    if source := data_folder.note(settings.DATA_DIR, RESTORING):
        raise CommandError(
            f"A restore was cut short. Finish it with `yacht restore {quote(source)}`."
        )
    check_url_is_not_forgotten()
    if file := sqlite_file():
        set_aside_stale_log(file)
    if not configured_has_people():
        _check_may_be_empty(has_tables="games_game" in configured_tables(), command=command)
    check_version()


def check_version() -> None:
    if "django_migrations" in configured_tables() and is_from_later_version(
        applied_migrations(connection)
    ):
        raise CommandError(
            "A later version of Yacht Dice has upgraded this database, so this one cannot use it. "
            f"Install that version again{_way_back()}"
        )


def check_url_is_not_forgotten() -> None:
    served = data_folder.note(settings.DATA_DIR, SERVES)
    if served and configured() == DATABASE_FILE != served:
        raise CommandError(
            f"This data folder serves {served}, but DATABASE_URL is not set. Add its password if "
            f"it has one, and run `DATABASE_URL={quote(served)} {data_folder.typed()}`."
        )


def _check_may_be_empty(*, has_tables: bool, command: str) -> None:
    """Raises CommandError if a database with nobody in it would take the place of a record."""
    folder, here, served = (
        settings.DATA_DIR,
        configured(),
        data_folder.note(settings.DATA_DIR, SERVES),
    )
    own_file = folder / DATABASE_FILE
    if served == here and has_tables:
        return
    if served in ("", DATABASE_FILE) and here != DATABASE_FILE and _holds_a_site(own_file):
        # Loading a dump is another way to move, and needs these two.
        if command not in ("migrate", "loaddata") and _file_has_people(own_file):
            raise CommandError(
                f"DATABASE_URL names an empty database, while this site's games are in {own_file}. "
                f"Move them there with `yacht restore {quote(str(folder))}`."
            )
    elif served not in ("", here):
        raise CommandError(
            f"DATABASE_URL names an empty database, but this data folder served {served}. "
            "If you mean to start a new site there, run `yacht usedatabase`."
        )
    # Earlier releases left no note, and collected static files only for a site that they served.
    elif not has_tables and (
        served or (folder / "static/.collected").exists() or backups.automatic()
    ):
        name = sqlite_file() or here
        way_on = "if you mean to start a new, empty site, run `yacht usedatabase`."
        if backups.automatic() and sqlite_file():
            way_on = backups.how_to_restore()
        raise CommandError(
            f"This site's database, {name}, is gone or empty. Put it back, or {way_on}"
        )


def _way_back() -> str:
    """Ends the sentence on a later version, with the latest backup that this one can use."""
    for folder in reversed(backups.automatic() if sqlite_file() else []):
        if not is_from_later_version(migrations_in(folder / DATABASE_FILE)):
            return f", or go back to an earlier day with `yacht restore {quote(str(folder))}`."
    return ", and run `yacht serve`."


def configured() -> str:
    """Names the configured database, without its password.

    The data folder's own file has no path, so that the folder can be moved.
    """
    if file := sqlite_file():
        return DATABASE_FILE if file == settings.DATA_DIR / DATABASE_FILE else f"sqlite:///{file}"
    named = connection.settings_dict
    port = f":{named['PORT']}" if named["PORT"] else ""
    return f"postgres://{named['USER']}@{named['HOST']}{port}/{named['NAME']}"


def remember() -> None:
    """Notes that this folder serves the configured database."""
    if data_folder.note(settings.DATA_DIR, SERVES) != configured():
        write_whole(settings.DATA_DIR / SERVES, f"{configured()}\n".encode())


def sqlite_file() -> Path | None:
    name = connection.settings_dict["NAME"]
    if connection.vendor != "sqlite":
        return None
    return Path(name).parent.resolve() / Path(name).name


def configured_tables() -> set[str]:
    """The configured database's tables. A missing file has none, and is not created."""
    file = sqlite_file()
    return set() if file and not file.exists() else set(connection.introspection.table_names())


def configured_has_people() -> bool:
    tables = configured_tables()
    return bool(tables) and _has_people(connection, tables)


def _has_people(database: Any, tables: Iterable[str]) -> bool:
    """Whether a database with these tables has any player or account."""
    with closing(database.cursor()) as cursor:
        for table in _TABLES_OF_PEOPLE.intersection(tables):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def tables_in(database: sqlite3.Connection) -> set[str]:
    return {
        name for [name] in database.execute("SELECT name FROM sqlite_master WHERE type='table'")
    }


def _holds_a_site(file: Path) -> bool:
    if not file.exists():
        return False
    with closing(sqlite3.connect(file)) as database:
        return "games_game" in tables_in(database)


def _file_has_people(file: Path) -> bool:
    with closing(sqlite3.connect(file)) as database:
        return _has_people(database, tables_in(database))


def applied_migrations(database: Any) -> set[tuple[str, str]]:
    with closing(database.cursor()) as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def migrations_in(backup: Path) -> set[tuple[str, str]]:
    with closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as database:
        return applied_migrations(database)


def is_from_later_version(applied: Iterable[tuple[str, str]]) -> bool:
    folder = Path(apps.get_app_config("games").path, "migrations")
    known = {module.name for module in iter_modules([str(folder)])}
    return any(app == "games" and name not in known for app, name in applied)


def set_aside_stale_log(file: Path) -> None:
    """Moves away a write-ahead log that a backup's file has been copied in beside.

    SQLite would apply it, and so undo the restore or damage the file.
    """
    log = Path(f"{file}-wal")
    if not (log.exists() and file.exists()):
        return
    with file.open("rb") as opened:
        is_a_backup = opened.read(20)[18:] == _NO_LOG
    if is_a_backup:
        aside = log.rename(f"{log}-replaced-{time.now():%Y%m%d-%H%M%S}")
        Path(f"{file}-shm").unlink(missing_ok=True)
        _logger.warning("The database was replaced, so its old log is set aside as %s.", aside)


@contextmanager
def trouble_in_a_sentence() -> Iterator[None]:
    """Turns a fault of the database or the disk into a CommandError."""
    try:
        yield
    except OSError as error:
        folder = error.filename2 or error.filename or settings.DATA_DIR
        raise CommandError(data_folder.cannot_use(folder, error)) from None
    except (Error, sqlite3.Error) as error:
        cause, original = str(error).splitlines()[0], error.__cause__ or error
        if backups.is_damage(original):
            raise backups.damaged(cause) from None
        if getattr(original, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise CommandError(data_folder.cannot_use(settings.DATA_DIR, error)) from None
        raise CommandError(
            f"Cannot use the database ({cause}): check DATABASE_URL and YACHT_DATA_DIR."
        ) from None
