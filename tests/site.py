"""A real `yacht serve`, on loopback and on data of its own."""

import atexit
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

from games.lib.files import DATABASE_FILE
from tests import postgres
from tests.isolation import free_port, without_site_settings
from tests.visitor import Visitor

ROOT = Path(__file__).parent.parent
FROM_CHECKOUT = [sys.executable, str(ROOT / "manage.py")]


class Site:
    def __init__(self, folder, yacht=FROM_CHECKOUT, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.yacht, self.port, self.process = folder, yacht, free_port(), None
        self.environment = without_site_settings(os.environ)
        self.environment |= {"YACHT_DATA_DIR": str(folder / "data"), **settings}

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def run(self, *arguments, check=True, typed="", timeout=900):
        result = subprocess.run(
            [*self.yacht, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            input=typed,
            timeout=timeout,
        )
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def refusal(self, *arguments):
        """The one line with which a command stops."""
        bind = ("--bind", f"127.0.0.1:{self.port}") if arguments == ("serve",) else ()
        result = self.run(*arguments, *bind, check=False, timeout=60)
        assert result.returncode == 1, result.stdout
        [sentence] = result.stderr.splitlines()
        return sentence.removeprefix("CommandError: ")

    def follow(self, sentence):
        """Runs the one command that a refusal names, and answers yes to its question."""
        [command] = re.findall("`yacht (.*?)`", sentence)
        return self.run(*shlex.split(command), typed="y\n")

    def launch(self):
        """Runs `yacht serve` on the folder as it is. On a new one, that is a first start."""
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.yacht, "serve", "--bind", f"127.0.0.1:{self.port}"],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_until_up(self):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError):
                if self.visitor().get("/healthz").status == 200:
                    return self
            time.sleep(0.02)
        self.kill()
        raise AssertionError(f"The site did not start:\n{self.log}")

    def start(self):
        """Serves the site, skipping the work of a first start where a copy will do."""
        if self.yacht is FROM_CHECKOUT and "DJANGO_SETTINGS_MODULE" not in self.environment:
            self.prepare()
        self.launch()
        return self.wait_until_up()

    def prepare(self):
        """Copies in the static files and the migrated SQLite database, where it has none."""
        data = self.folder / "data"
        data.mkdir(mode=0o700, exist_ok=True)
        if not (data / "static").exists():
            shutil.copytree(collected_files(), data / "static")
            if "DATABASE_URL" in self.environment:  # those files would say that a site was here
                self.run("usedatabase")
        if "DATABASE_URL" not in self.environment and not (data / DATABASE_FILE).exists():
            shutil.copy(_migrated_sqlite(), data)

    def kill(self):
        """SIGKILL, to the server and all its workers."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    @contextmanager
    def killed(self, *, workers_only=False):
        """Down until the block ends. Workers alone use the database, and come back much sooner."""
        if workers_only:
            os.killpg(self.process.pid, signal.SIGSTOP)  # so that none is replaced, or answers last
            for worker in psutil.Process(self.process.pid).children():
                worker.kill()
            yield
            self.process.send_signal(signal.SIGCONT)
        else:
            self.kill()
            yield
            self.launch()
        self.wait_until_up()

    def visitor(self):
        return Visitor(self.port)


@cache
def collected_files():
    """The folder of static files that `yacht serve` would collect."""
    site = _scratch_site()
    site.run("shell", "-c", "from config import preparation; preparation.collect_static_files()")
    return site.folder / "data/static"


def migrated_postgres():
    """The address of a new, migrated database on the shared PostgreSQL."""
    return postgres.shared().new_database(copy_of=_postgres_template())


@cache
def _postgres_template():
    url = postgres.shared().new_database()
    _scratch_site(DATABASE_URL=url).run("migrate")
    return url


@cache
def _migrated_sqlite():
    site = _scratch_site()
    site.run("migrate")
    return site.folder / "data" / DATABASE_FILE


def _scratch_site(**settings):
    folder = tempfile.mkdtemp(prefix="yacht-test-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Site(Path(folder), **settings)
