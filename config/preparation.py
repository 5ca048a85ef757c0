"""What `yacht serve` keeps up to date by itself. Each step is skipped when it can be."""

import logging
import os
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
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db import Error as DatabaseError
from django.db.migrations.executor import MigrationExecutor

from config import static_files
from games.maintenance import chores
from games.maintenance.chores import clean_up_if_due

logger = logging.getLogger(__name__)

_MIGRATION_LOCK = 0x796163687432  # "yacht2": a pooler may still hold a session's lock on "yacht"
_CHORES_NICENESS = 10
_CLEANUP_CHECK_SECONDS = 3600
_STATIC_TOOLS = ("django", "rjsmin", "whitenoise")


def migrate() -> None:
    try:
        if _is_behind():
            with _turn_to_migrate() if connection.vendor == "postgresql" else nullcontext():
                call_command("migrate", interactive=False, verbosity=0)
    finally:
        connection.close()  # forked workers must not share it


def _is_behind() -> bool:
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


def keep_clean() -> None:
    """Runs the daily cleanup, for ever.

    It asks every hour whether one is due, so that no restart can skip a day.
    """
    while True:
        try:
            clean_up_if_due()
        except DatabaseError as error:
            logger.error("The daily cleanup could not use the database: %s", error)
        finally:
            connection.close()
        chores.rest(_CLEANUP_CHECK_SECONDS)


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
        # Cleared first: collectstatic goes by file times, which an upgrade need not raise.
        call_command("collectstatic", interactive=False, clear=stamp.exists(), verbosity=0)
        stamp.write_text(digest.hexdigest())
