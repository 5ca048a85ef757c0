"""What `yacht serve` brings up to date before it serves. Each step is skipped when it can be."""

import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from games.services import chores

_MIGRATION_LOCK = 0x7961636874  # "yacht"
_CHORES_NICENESS = 10


def migrate() -> None:
    try:
        if connection.vendor == "postgresql":
            # Instances that start together take turns. Closing the connection lets the next in.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
    finally:
        connection.close()  # forked workers must not share it


def has_chores() -> bool:
    try:
        return bool(chores.waiting())
    finally:
        connection.close()


def start_chores() -> None:
    """In a process of its own, which gives way to the site and stops when the site does."""
    command = [sys.executable, sys.argv[0], "chores", f"--parent={os.getpid()}"]
    subprocess.Popen(command, preexec_fn=lambda: os.nice(_CHORES_NICENESS))


def collect_static_files() -> None:
    digest = sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    stamp = settings.STATIC_ROOT / ".collected"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        # Cleared first: collectstatic goes by file times, which an upgrade need not raise.
        call_command("collectstatic", interactive=False, clear=stamp.exists(), verbosity=0)
        stamp.write_text(digest.hexdigest())
