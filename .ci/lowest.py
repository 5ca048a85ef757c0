"""Runs a few tests on the lowest version that pyproject.toml allows of each runtime dependency.

Run it with .venv's Python, which lends the test tools. Old versions have no wheels for a new
Python, so make that .venv with the oldest Python that the site supports.
"""

import os
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent

# The uses of libraries that are most likely to differ, and a real server on each database.
TESTS = {
    "sqlite": [
        "tests/test_library_internals.py",
        "tests/hosting/test_static_files.py",
        "tests/web/test_local_time.py::test_a_games_time_is_the_visitors_own",
        "tests/accounts/test_names.py",
        "tests/hosting/test_environment.py",
        "tests/hosting/test_address.py::test_a_public_address_is_spelled_as_browsers_send_it",
        "tests/hosting/test_serve.py::test_the_first_load_is_under_50_kb",
        "tests/hosting/test_serve.py::test_a_restart_keeps_the_sign_in_and_the_game",
    ],
    "postgres": ["tests/hosting/test_database_trouble.py", "-k", "silent or gives_up or keeping"],
}


def lowest_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [lines for name, lines in project["optional-dependencies"].items() if name != "dev"]
    return [pinned(line) for lines in (project["dependencies"], *extras) for line in lines]


def pinned(line: str) -> str:
    if not any(each.operator == ">=" for each in Requirement(line).specifier):
        sys.exit(f"Give {line} a lower bound in pyproject.toml.")
    return line.replace(">=", "==", 1)


def run(*command: str | Path, **environment: str) -> None:
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | environment
    if status := subprocess.run(command, cwd=ROOT, env=environment).returncode:
        sys.exit(status)


with TemporaryDirectory(prefix="yacht-lowest-") as folder:
    python, versions = Path(folder, "bin/python"), lowest_versions()
    print("Testing on", *versions, flush=True)
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    install = ["install", "--quiet", "--no-compile", "--only-binary=:all:", *versions]
    run(sys.executable, "-m", "pip", "--python", python, *install)
    # Python looks in a .pth file's folder last, so the lowest versions win over .venv's.
    [packages] = Path(folder).glob("lib/*/site-packages")
    (packages / "tools.pth").write_text(sysconfig.get_path("purelib"))
    # Plugins are named, since .venv also lists one that only a newer platformdirs has.
    pytest = ["pytest", "-q", "--exitfirst", "--disable-plugin-autoload", "-p", "django"]
    for database, tests in TESTS.items():
        run(python, "-m", *pytest, *tests, TEST_DATABASE=database)
