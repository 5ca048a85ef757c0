"""The files that hold a site, and writing a file so that a kill leaves all of it or none."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

DATABASE_FILE = "yacht.sqlite3"
KEY_FILE = "secret_key"
IN_USE = "in_use"  # empty: a site's processes hold a lock on it
LAST_BACKUP, LAST_CHECK = "last_backup", "last_check"  # when each was tried, and any fault
DRAFT = ".draft-"  # begins the name of anything unfinished


def write_whole(path: Path, content: bytes) -> None:
    with TemporaryDirectory(prefix=DRAFT, dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    """Renames a finished file or folder, with it on the disk before its new name is."""
    for each in (*draft.glob("*"), draft):
        sync(each)
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
