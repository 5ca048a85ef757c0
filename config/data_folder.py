"""The folder where a site keeps its database, secret key and prepared static files."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile

from django.core.exceptions import ImproperlyConfigured

DATABASE_FILE = "yacht.sqlite3"
KEY_FILE = "secret_key"


def prepare(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder} ({error.strerror}): "
            "set YACHT_DATA_DIR to a folder that you can write to."
        ) from None
    needs = {DATABASE_FILE: os.R_OK | os.W_OK, KEY_FILE: os.R_OK, "static": os.R_OK | os.W_OK}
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
        # Linked into place whole, so that two first starts cannot end up with different keys.
        with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    if key := path.read_text().strip():
        return key
    raise ImproperlyConfigured(f"{path} is empty: restore it, or delete it to get a new key.")
