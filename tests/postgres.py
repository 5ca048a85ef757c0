"""A throwaway PostgreSQL on loopback."""

import atexit
import os
import shutil
import subprocess
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import psycopg

from tests.isolation import free_port, without_site_settings

ADVICE = "PostgreSQL's server is not installed. On Debian: apt-get install postgresql"


def find_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    found = shutil.which("pg_ctl") or (debian and debian[-1])
    return Path(found).parent if found else None


class Postgres:
    def __init__(self):
        self.programs = find_programs()
        if not self.programs:
            raise SystemExit(ADVICE)
        self.folder, self.port, self.numbers = tempfile.mkdtemp("-yacht-pg"), free_port(), count()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--auth=trust", "--username=yacht", "--encoding=UTF8", "--no-sync")
        self.start()
        atexit.register(self.remove)

    def _run(self, program, *arguments, check=True):
        subprocess.run(
            [self.programs / program, "-D", "data", *arguments],
            cwd=self.folder,
            user=self.user,
            env=without_site_settings(os.environ),
            stdout=subprocess.DEVNULL,
            check=check,
        )

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast", check=False)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def new_database(self, copy_of=None):
        """Returns its address. It is empty, or a copy of the database at the given address."""
        name = f"yacht_{next(self.numbers)}"
        template = copy_of.rpartition("/")[2] if copy_of else "DEFAULT"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    def stop_waiting_for_the_disk(self):
        """For tests, which never cut the power. Benchmarks keep the real cost of a commit."""
        self._execute("ALTER SYSTEM SET fsync = off")
        self._execute("SELECT pg_reload_conf()")

    def _url(self, name):
        return f"postgres://yacht@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)


@cache
def shared():
    return Postgres()
