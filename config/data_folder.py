"""The folder where a site keeps its database, secret key, backups and prepared static files."""

import fcntl
import os
import secrets
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile

from django.core.exceptions import ImproperlyConfigured

from games.lib.files import DATABASE_FILE, DRAFT, IN_USE, KEY_FILE, LAST_BACKUP, LAST_CHECK

# Short notes that outlast a kill.
SERVES = "serves"  # names the database that this folder served last
RESTORING = "restoring"  # names the backup of a restore that has yet to end
UPGRADING = "upgrading"  # names the backup from before an upgrade that has yet to end

_OURS = (
    *(f"{DATABASE_FILE}*", KEY_FILE, SERVES, RESTORING, UPGRADING, IN_USE, LAST_BACKUP, LAST_CHECK),
    *("static", "bundles", "backups", "replaced-*", "yacht-backup-*", f"{DRAFT}*"),
)


def prepare(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder} ({error.strerror}): "
            "set YACHT_DATA_DIR to a folder that you can write to."
        ) from None
    needs = dict.fromkeys((KEY_FILE, SERVES, IN_USE), os.R_OK)
    needs |= dict.fromkeys((DATABASE_FILE, "static"), os.R_OK | os.W_OK)
    for path, access in ((folder / name, access) for name, access in needs.items()):
        if path.exists() and not os.access(path, access):
            raise ImproperlyConfigured(
                f"Cannot use {path}: give the data folder and all that is in it to the user "
                f"that runs the site, whose id is {os.getuid()}."
            )
    return folder


def lasting_secret_key(folder: Path) -> str:
    path = folder / KEY_FILE
    if not path.exists():
        try:
            # Linked into place whole, so that two first starts cannot end up with different keys.
            with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                path.hardlink_to(draft.name)
        except OSError as error:
            raise ImproperlyConfigured(cannot_use(folder, error)) from None
    if key := path.read_text().strip():
        return key
    raise ImproperlyConfigured(f"{path} is empty: restore it, or delete it to get a new key.")


def cannot_use(path: object, error: Exception) -> str:
    """Says that the disk has failed the site, and what to do."""
    cause = getattr(error, "strerror", None) or error
    return f"Cannot use {path} ({cause}). Check its disk's free space, then run `{typed()}` again."


def typed() -> str:
    """The command that is running, as the host would type it again."""
    return shlex.join(["yacht", *sys.argv[1:]])


def note(folder: Path, name: str) -> str:
    """The text of one of the notes above, or blank if there is none."""
    path = folder / name
    return path.read_text().strip() if path.exists() else ""


def claim(folder: Path, *, alone: bool) -> int | None:
    """Locks the folder for this process and its children, or returns None if it cannot.

    A restore needs it `alone`, and all else shares it. Closing the descriptor gives it up.
    """
    descriptor = os.open(folder / IN_USE, os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def make_private(folder: Path, *elsewhere: Path) -> None:
    """Takes away other users' access to all that the site has written.

    The folder itself is left open if it holds anything else, since it may be a home or /tmp.
    """
    ours = _ours(folder)
    paths = _with_contents(*ours, *elsewhere)
    if {path.name for path in set(folder.iterdir()) - ours} <= {"lost+found"}:
        paths.append(folder)
    for path in paths:
        with suppress(OSError):  # it has just gone, or belongs to somebody else
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & ~0o077)


def give_back(folder: Path) -> None:
    """Hands what root has written in another user's folder to that user, who could not read it."""
    if os.geteuid() == 0 and folder.exists() and (owner := folder.stat()).st_uid:
        for path in _with_contents(*(each for each in _ours(folder) if not each.is_symlink())):
            with suppress(FileNotFoundError):
                os.lchown(path, owner.st_uid, owner.st_gid)


def _ours(folder: Path) -> set[Path]:
    return {path for pattern in _OURS for path in folder.glob(pattern)}


def _with_contents(*paths: Path) -> list[Path]:
    return [each for path in paths for each in (path, *path.rglob("*"))]
