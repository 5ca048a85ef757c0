"""Makes the configured database what a backup holds. A kill at any point loses neither."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory, mkdtemp

from django.apps import apps
from django.conf import settings
from django.core.management.base import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from config import data_folder, preparation, right_database
from config.data_folder import RESTORING, SERVES, UPGRADING
from games.lib import time
from games.lib.files import DATABASE_FILE, DRAFT, IN_USE, KEY_FILE, put_in_place, write_whole
from games.maintenance import backups


def check_may_restore(source: Path) -> None:
    """Takes the data folder for this process alone, or raises CommandError."""
    was_cut_short = data_folder.note(settings.DATA_DIR, RESTORING)
    if not was_cut_short:
        right_database.check_url_is_not_forgotten()
        moved_to = data_folder.note(source, SERVES) if source.is_dir() else ""
        if moved_to not in ("", DATABASE_FILE):
            raise CommandError(
                f"The site in {source} has moved to {moved_to}, so its SQLite file is out of date. "
                "To go back to that file all the same, first run "
                f"`DATABASE_URL= YACHT_DATA_DIR={quote(str(source))} yacht usedatabase`."
            )
    if data_folder.claim(settings.DATA_DIR, alone=True) is None:
        raise CommandError("The site, or another `yacht` command, is running. Stop it first.")
    if file := right_database.sqlite_file():
        right_database.set_aside_stale_log(file)
    elif right_database.configured_has_people() and not was_cut_short:
        raise CommandError(
            f"{right_database.configured()} already holds a site. Set DATABASE_URL to an empty "
            "database, and restore into that."
        )


@contextmanager
def checked_copy(source: Path) -> Iterator[Path]:
    """Copies a backup's database and key to beside the site's. Raises CommandError if unsound.

    The backup itself is never opened, so it may be read-only. It may also be the data folder of a
    site that was killed, whose latest moves are still in its write-ahead log.
    """
    is_anothers = source != settings.DATA_DIR and (source / IN_USE).exists()
    if is_anothers and data_folder.claim(source, alone=True) is None:
        raise CommandError(
            f"The site in {source} is running. Stop it, or use `yacht backup` there."
        )
    file = right_database.sqlite_file()
    beside = file.parent if file else settings.DATA_DIR
    for left in beside.glob(f"{DRAFT}restore*"):
        shutil.rmtree(left)
    with TemporaryDirectory(prefix=f"{DRAFT}restore", dir=beside) as scratch:
        _copy_files(source, Path(scratch))
        if not (copy := Path(scratch, DATABASE_FILE)).exists():
            raise CommandError(
                f"{source} is not a backup: name the folder that holds {DATABASE_FILE}, "
                "or a zip file from the admin."
            )
        right_database.set_aside_stale_log(copy)
        with closing(sqlite3.connect(copy)) as database:
            if fault := _fault_in(database):
                raise CommandError(f"The backup in {source} {fault}. Nothing was changed.")
            backups.make_self_contained(database)
        yield copy


def _copy_files(source: Path, scratch: Path) -> None:
    """Copies a site's files out of a folder, or out of a zip file from the admin."""
    names = {DATABASE_FILE, f"{DATABASE_FILE}-wal", KEY_FILE}
    if source.is_file() and source.suffix.lower() == ".zip":
        try:
            with zipfile.ZipFile(source) as archive:
                archive.extractall(scratch, names.intersection(archive.namelist()))
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise CommandError(
                f"The backup in {source} is damaged or cut short ({error}). Nothing was changed."
            ) from None
    for name in names:
        if (source / name).is_file():
            shutil.copyfile(source / name, scratch / name)


def _fault_in(backup: sqlite3.Connection) -> str:
    if cause := backups.damage_in(backup):
        return f"is damaged ({cause})"
    if not {"games_game", "django_migrations"} <= right_database.tables_in(backup):
        return "holds no Yacht Dice site"
    if right_database.is_from_later_version(right_database.applied_migrations(backup)):
        return "is from a later version of Yacht Dice, so restore it with that one"
    return ""


def contents_of(copy: Path) -> str:
    """Says what a backup holds, so that a host can tell if it is the right one."""
    with closing(sqlite3.connect(copy)) as backup:
        accounts, games, day = backup.execute(
            "SELECT (SELECT count(*) FROM games_user), count(*), date(max(last_move_at)) "
            "FROM games_game"
        ).fetchone()
    return f"Accounts: {accounts:,}. Games: {games:,}. Last move: {day or 'none'}."


def restore(source: Path, copy: Path) -> Path | None:
    """Puts a checked copy and its key in place. Returns the folder of what they replaced, if any.

    Until it ends, a note stops every other command and names the backup.
    """
    folder, file = settings.DATA_DIR, right_database.sqlite_file()
    key = copy.with_name(KEY_FILE).read_bytes() if copy.with_name(KEY_FILE).exists() else b""
    was_cut_short = data_folder.note(folder, RESTORING) == str(source)
    if file:
        _check_nothing_has_open(file)
        write_whole(folder / RESTORING, bytes(source))
        replaced = _set_aside(file)
        put_in_place(copy, file)
        for suffix in ("-wal", "-shm"):
            Path(f"{file}{suffix}").unlink(missing_ok=True)
    else:
        replaced = None
        if not (was_cut_short and right_database.configured_has_people()):
            with transaction.atomic(), closing(sqlite3.connect(copy)) as backup:
                copy_to_postgres(backup)
                write_whole(folder / RESTORING, bytes(source))
    if key.strip():
        write_whole(folder / KEY_FILE, key)
    right_database.remember()
    preparation.migrate()
    backups.forget_outcomes()
    (folder / UPGRADING).unlink(missing_ok=True)
    (folder / RESTORING).unlink()
    return replaced


def _check_nothing_has_open(file: Path) -> None:
    """Raises CommandError if a program that takes no lock of ours, such as an old release, has."""
    if not file.exists():
        return
    with closing(sqlite3.connect(file, timeout=0)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise CommandError(f"Another program has {file} open. Stop it first.") from None


def _set_aside(file: Path) -> Path | None:
    """Keeps the database, its log and the key as a backup of their own, which takes no room."""
    there = [suffix for suffix in ("-wal", "") if Path(f"{file}{suffix}").exists()]
    if not there:
        return None
    draft = Path(mkdtemp(prefix=f"{DRAFT}restore", dir=file.parent))
    (draft / KEY_FILE).write_text(settings.SECRET_KEY)
    for suffix in there:
        os.link(f"{file}{suffix}", draft / f"{DATABASE_FILE}{suffix}")
    aside = draft.with_name(f"replaced-{time.now():%Y%m%d-%H%M%S-%f}")
    put_in_place(draft, aside)
    return aside


def copy_to_postgres(backup: sqlite3.Connection) -> None:
    """Gives an empty PostgreSQL the tables that the backup's release had, and the backup's rows.

    Call it within a transaction.
    """
    if right_database.configured_has_people():
        raise CommandError(f"{right_database.configured()} already holds a site.")
    preparation.check_may_create_tables()
    models, cache_table = apps.get_models(include_auto_created=True), "yacht_cache"
    ours = {"django_migrations", cache_table, *(model._meta.db_table for model in models)}
    with connection.cursor() as cursor:
        for table in ours & right_database.configured_tables():  # of a site that nobody has used
            cursor.execute(f"DROP TABLE {table} CASCADE")
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # a table with checks due cannot be altered
        executor, applied = MigrationExecutor(connection), right_database.applied_migrations(backup)
        latest = dict(sorted(applied & executor.loader.graph.nodes.keys()))
        executor.migrate(list(latest.items()))

        tables = ours & right_database.configured_tables() - {"django_migrations"}
        cursor.execute(f"TRUNCATE {', '.join(tables)}")
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table in tables:
            rows = backup.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{name}"' for name, *_ in rows.description)
            with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as loading:
                for row in rows:
                    loading.write_row(row)
        filled = [model for model in models if model._meta.db_table in tables]
        for statement in connection.ops.sequence_reset_sql(no_style(), filled):
            cursor.execute(statement)
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
