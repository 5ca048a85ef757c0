"""What `yacht serve` keeps up to date by itself. Each step is skipped when it can be."""

import logging
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from hashlib import sha256
from importlib.metadata import version
from itertools import count
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor

from config import data_folder, right_database, static_files
from config.data_folder import SERVES, UPGRADING
from games.lib.files import DATABASE_FILE, write_whole
from games.maintenance import backups, chores
from games.maintenance.chores import clean_up_if_due

logger = logging.getLogger(__name__)

_MIGRATION_LOCK = 0x796163687432  # "yacht2": a pooler may still hold a session's lock on "yacht"
_CHORES_NICENESS = 10
_CHECK_SECONDS = 3600
_STATIC_TOOLS = ("django", "rjsmin", "whitenoise")


def upgrade() -> bool:
    """Migrates the database, after a backup on SQLite. Returns whether that made a new site."""
    was_served = data_folder.note(settings.DATA_DIR, SERVES)
    is_new = "games_game" not in right_database.configured_tables() or (
        not (was_served or right_database.configured_has_people()) and is_behind()  # half made
    )
    back_up_before_upgrade()
    migrate()
    if (note := settings.DATA_DIR / UPGRADING).exists():
        with backups.taking_turns():
            backups.rotate("upgrade", backups.UPGRADES_KEPT, latest=_backup_of_this_upgrade())
            note.unlink(missing_ok=True)
    right_database.remember()
    return is_new


def back_up_before_upgrade() -> None:
    """Backs up a SQLite site that has migrations to make, or raises CommandError.

    However often an upgrade is begun, it has one backup, from before its first migration.
    """
    has_site = connection.vendor == "sqlite" and right_database.configured_has_people()
    if not (has_site and is_behind()):
        return
    try:
        with backups.taking_turns():
            earlier, applied = (
                _backup_of_this_upgrade(),
                right_database.applied_migrations(connection),
            )
            if earlier and right_database.migrations_in(earlier / DATABASE_FILE) != applied:
                return
            made = backups.name_for("upgrade")
            backups.back_up(made)
            write_whole(settings.DATA_DIR / UPGRADING, made.name.encode())
            if earlier:  # it is older, since the old version may have served games meanwhile
                backups.delete(earlier)
    except backups.BackupFailed as error:
        raise CommandError(
            f"The upgrade needs a backup first, so it was not begun. {error}"
        ) from None
    logger.warning("Upgrading the database. Its backup is in %s.", made)


def _backup_of_this_upgrade() -> Path | None:
    name = data_folder.note(settings.DATA_DIR, UPGRADING)
    return next((each for each in backups.automatic("upgrade") if each.name == name), None)


def migrate() -> None:
    try:
        if is_behind():
            check_may_create_tables()
            with _turn_to_migrate() if connection.vendor == "postgresql" else nullcontext():
                call_command("migrate", interactive=False, verbosity=0)
    finally:
        connection.close()  # forked workers must not share it


def check_may_create_tables() -> None:
    """Raises CommandError if the role may not. From PostgreSQL 15, only a database's owner may."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT quote_ident(current_user), current_database(), "
            "has_schema_privilege(current_schema(), 'CREATE')"
        )
        role, name, may = cursor.fetchone()
    if not may:
        grant = shlex.join(["psql", name, "-c", f"GRANT ALL ON SCHEMA public TO {role}"])
        raise CommandError(
            f"The PostgreSQL role {role} may not create tables in {name}. "
            f"As that database's owner, run `{grant}`."
        )


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _turn_to_migrate() -> Iterator[None]:
    """Waits for PostgreSQL's migration lock, so that instances starting together take turns.

    The lock belongs to a transaction, on a connection of its own: behind PgBouncer, a session's
    lock would outlive its client. Waiting instances poll, so that they do not use up its pool.
    """
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder:
        holder.set_autocommit(False)
        for tries in count():
            with holder.cursor() as cursor:
                cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
                if cursor.fetchone()[0]:
                    break
            holder.rollback()
            if not tries:
                logger.warning("Waiting for another instance to finish migrating the database.")
            time.sleep(0.2)
        yield


def do_daily_work() -> None:
    """Runs the daily backup and the daily cleanup, for ever.

    It asks every hour whether they are due, so that no restart can skip a day.
    """
    while True:
        for name, work in (("backup", backups.back_up_daily), ("cleanup", clean_up_if_due)):
            try:
                with right_database.trouble_in_a_sentence():
                    work()
            except CommandError as error:
                logger.error("The daily %s failed. %s", name, error)
            finally:
                connection.close()
        chores.rest(_CHECK_SECONDS)


def has_chores() -> bool:
    try:
        return bool(chores.waiting())
    finally:
        connection.close()


def start_chores() -> None:
    """Starts `yacht chores` as a low-priority process, which stops when the site does."""
    command = [sys.executable, sys.argv[0], "chores", f"--parent={os.getpid()}"]
    subprocess.Popen(command, preexec_fn=lambda: os.nice(_CHORES_NICENESS))


def collect_static_files() -> None:
    """Collects the static files, if they or the code that prepares them have changed."""
    digest = sha256(Path(static_files.__file__).read_bytes())
    digest.update(" ".join(map(version, _STATIC_TOOLS)).encode())
    for finder in get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    stamp = settings.STATIC_ROOT / ".collected"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        # Cleared first: collectstatic goes by file times, so it would keep an old or a torn file.
        stamp.unlink(missing_ok=True)
        settings.STATIC_ROOT.mkdir(exist_ok=True)
        (settings.STATIC_ROOT / "staticfiles.json").unlink(missing_ok=True)  # it is read first
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
        write_whole(stamp, digest.hexdigest().encode())
