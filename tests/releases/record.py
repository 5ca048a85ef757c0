"""Records a release for the tests beside this file: `python -m tests.releases.record COMMIT`.

The commit is checked out in a temporary worktree, and each script runs on that code with an empty
data folder. What they write goes in tests/releases/COMMIT, to be committed and never edited.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.isolation import without_site_settings

HERE = Path(__file__).parent
SCRIPTS = ["interface", "scenario"]


def releases():
    return sorted(file.parent for file in HERE.glob("*/interface.json"))


def record(commit):
    folder = HERE / commit
    folder.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        code = Path(scratch, "code")
        environment = without_site_settings(os.environ) | {
            "PYTHONPATH": str(code),
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "YACHT_DATA_DIR": str(Path(scratch, "data")),
        }
        subprocess.run(["git", "worktree", "add", "--detach", code, commit], cwd=HERE, check=True)
        try:
            shutil.copytree(HERE, code / "tests/releases", dirs_exist_ok=True)
            for script in SCRIPTS:
                command = [sys.executable, "-m", f"tests.releases.{script}", folder]
                subprocess.run(command, cwd=code, env=environment, check=True)
        finally:
            subprocess.run(["git", "worktree", "remove", "--force", code], cwd=HERE, check=True)


if __name__ == "__main__":
    record(*sys.argv[1:])
