"""A real `yacht serve`, on loopback and on data of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.isolation import free_port, without_site_settings
from tests.visitor import Visitor

ROOT = Path(__file__).parent.parent
FROM_CHECKOUT = [sys.executable, str(ROOT / "manage.py")]


class Site:
    collected = None  # the static files of the first site to start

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

    def run(self, *arguments, check=True):
        result = subprocess.run(
            [*self.yacht, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def launch(self):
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
        static, is_checkout = self.folder / "data/static", self.yacht is FROM_CHECKOUT
        # Compressing static files is half of a first start. A site checks the copy that it finds.
        if is_checkout and Site.collected and Site.collected.exists() and not static.exists():
            shutil.copytree(Site.collected, static)
        self.launch()
        self.wait_until_up()
        if is_checkout and not Site.collected:
            Site.collected = static
        return self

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
