"""Makes, checks and rotates the backups of a SQLite site. Each is a complete data folder."""

import fcntl
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.cache import cache
from django.core.management.base import CommandError
from django.db import connection
from django.template.defaultfilters import filesizeformat

from games.lib import time
from games.lib.files import (
    DATABASE_FILE,
    DRAFT,
    IN_USE,
    KEY_FILE,
    LAST_BACKUP,
    LAST_CHECK,
    put_in_place,
    write_whole,
)
from games.models import Player, User
from games.rules import daily

UPGRADES_KEPT = 2
ON_POSTGRESQL = "This site is on PostgreSQL: back it up with pg_dump."
_LEAST_LEFT_FREE = 10 * 2**20  # bytes
_AUTOMATIC = re.compile(r"(daily|upgrade)-([0-9]{8}-[0-9]{6})")


class BackupFailed(CommandError):
    """Its text is a sentence for the host."""


class Outcome(NamedTuple):
    at: datetime
    fault: str


def _note(name: str, fault: object = "") -> None:
    """Records an outcome in the data folder, since a damaged database may not take it."""
    with suppress(OSError):  # as on a full disk, which the admin's first page reports by itself
        write_whole(settings.DATA_DIR / name, f"{time.now().isoformat()} {fault}".encode())


def last(name: str) -> Outcome | None:
    """How the last daily backup, or the last check of the database, went."""
    try:
        at, _, fault = (settings.DATA_DIR / name).read_text().partition(" ")
        return Outcome(datetime.fromisoformat(at), fault)
    except (OSError, ValueError):
        return None


def forget_outcomes() -> None:
    """Drops what was recorded about a database that another has replaced."""
    for name in (LAST_BACKUP, LAST_CHECK):
        (settings.DATA_DIR / name).unlink(missing_ok=True)


def damage_in(database: sqlite3.Connection) -> str:
    """The first fault that SQLite finds in a database's own structure, or blank if it is sound."""
    try:
        [found] = database.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        found = str(error)
    return "" if found == "ok" else str(found).splitlines()[-1]


def is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def damaged(cause: object) -> BackupFailed:
    """The error that says the site's database is damaged, and how to go on."""
    return BackupFailed(f"The database is damaged ({cause}). Stop the site, and {how_to_restore()}")


def how_to_restore() -> str:
    if found := automatic():
        return f"bring back its latest backup with `yacht restore {quote(str(found[-1]))}`."
    return "bring back a backup with `yacht restore FOLDER`."


def check_live_database() -> None:
    """Raises BackupFailed if the site is on SQLite and its file is damaged."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        _check(connection.connection)


def _check(database: sqlite3.Connection) -> None:
    _note(LAST_CHECK, cause := damage_in(database))
    if cause:
        raise damaged(cause)


def back_up(folder: Path) -> None:
    """Copies the running site into a new folder, which appears only once it has been checked."""
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _check_room(folder.parent)
        with TemporaryDirectory(prefix=DRAFT, dir=folder.parent) as scratch:
            draft = Path(scratch, "backup")
            draft.mkdir(mode=0o700)
            with closing(sqlite3.connect(draft / DATABASE_FILE)) as copy:
                connection.connection.backup(copy)
                _check(copy)
                make_self_contained(copy)
            (draft / KEY_FILE).write_text(settings.SECRET_KEY)
            put_in_place(draft, folder)
    except (OSError, sqlite3.Error) as error:
        if is_damage(error):
            _note(LAST_CHECK, error)
            raise damaged(error) from None
        raise BackupFailed(f"Cannot write the backup to {folder} ({error}).") from None


def zipped() -> IO[bytes]:
    """Makes a fresh backup as a zip file, which has no name and so is gone once it is closed."""
    try:
        with taking_turns(), TemporaryDirectory(prefix=DRAFT, dir=settings.BACKUP_DIR) as scratch:
            back_up(folder := Path(scratch, "backup"))
            file = TemporaryFile(dir=scratch)  # noqa: SIM115 (the caller closes it)
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                for name in (DATABASE_FILE, KEY_FILE):
                    archive.write(folder / name, name)
    except OSError as error:
        raise BackupFailed(f"Cannot write the backup ({error}).") from None
    file.seek(0)
    return file


def make_self_contained(copy: sqlite3.Connection) -> None:
    """Marks a copy as having no write-ahead log, so that a start knows any beside it for stale."""
    copy.execute("PRAGMA journal_mode = DELETE")


def _check_room(parent: Path) -> None:
    """Raises BackupFailed unless a copy would leave the site room to grow, and to migrate."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        [size] = cursor.fetchone()
    needed, free = size + max(size // 2, _LEAST_LEFT_FREE), shutil.disk_usage(parent).free
    if free < needed:
        raise BackupFailed(
            f"There is no room for a backup in {parent}: it needs {filesizeformat(needed)} free, "
            f"and has {filesizeformat(free)}. Free some space, or set YACHT_BACKUP_DIR."
        )


def automatic(kind: str = "") -> list[Path]:
    """The site's own backups, or those of one kind, oldest first.

    One that has been served as a data folder is a site now, and is left out.
    """
    names = (_AUTOMATIC.fullmatch(each.name) for each in settings.BACKUP_DIR.glob(f"{kind}*"))
    in_order = sorted(filter(None, names), key=lambda name: name[2])
    folders = (settings.BACKUP_DIR / name[0] for name in in_order)
    return [folder for folder in folders if not (folder / IN_USE).exists()]


def latest_time() -> datetime | None:
    """When the latest automatic backup was made, leaving out any from a clock that ran ahead."""
    stamps = (each.name.partition("-")[2] for each in automatic())
    times = (datetime.strptime(each, "%Y%m%d-%H%M%S").replace(tzinfo=UTC) for each in stamps)
    return max((each for each in times if each <= time.now()), default=None)


def keep_for_good() -> list[Path]:
    """Renames the backups of an earlier site, so that a new one never rotates them away."""
    return [each.rename(each.with_name(f"earlier-site-{each.name}")) for each in automatic()]


def name_for(kind: str) -> Path:
    """The folder for an automatic backup that is made now: `daily` or `upgrade`."""
    return Path(settings.BACKUP_DIR, f"{kind}-{time.now():%Y%m%d-%H%M%S}")


def rotate(kind: str, kept: int, *, latest: Path | None) -> None:
    """Deletes all but so many backups of a kind. The `latest` stays, whatever the clock said."""
    in_order = sorted(automatic(kind), key=lambda folder: folder == latest)
    for folder in in_order[: max(0, len(in_order) - kept)]:
        delete(folder)


def delete(folder: Path) -> None:
    """Deletes a backup, under another name so that half of one is never taken for a whole."""
    shutil.rmtree(folder.rename(folder.with_name(DRAFT + folder.name)))


def back_up_daily() -> None:
    """Makes today's backup unless it is made, and only then lets the oldest one go."""
    if connection.vendor != "sqlite":
        return
    try:
        if Player.objects.exists() or User.objects.exists():
            _back_up_if_due()
    except Exception as error:
        _note(LAST_BACKUP, error)
        raise
    _note(LAST_BACKUP)


def _back_up_if_due() -> None:
    if (check := last(LAST_CHECK)) and check.fault:  # the host may have mended it by hand
        check_live_database()
    with taking_turns():
        if not settings.BACKUP_DAYS:
            if cache.add(f"checked:{time.today()}", True, daily.DAY.total_seconds()):
                check_live_database()
                rotate("daily", 0, latest=None)
        elif not automatic(f"daily-{time.today():%Y%m%d}"):
            back_up(made := name_for("daily"))
            rotate("daily", settings.BACKUP_DAYS, latest=made)


@contextmanager
def taking_turns() -> Iterator[None]:
    """Has the folder of backups to itself, and clears away what a kill left there."""
    try:
        settings.BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = os.open(settings.BACKUP_DIR, os.O_RDONLY)
    except OSError as error:
        raise BackupFailed(f"Cannot keep backups ({error}): check YACHT_BACKUP_DIR.") from None
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        for draft in settings.BACKUP_DIR.glob(f"{DRAFT}*"):
            shutil.rmtree(draft)
        yield
    finally:
        os.close(folder)
