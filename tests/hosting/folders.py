"""Data folders and backups for tests to start from."""

import json
import sqlite3
from contextlib import closing

from games.lib.files import DATABASE_FILE, KEY_FILE
from tests.site import Site


def released_folder(release, folder):
    """A data folder or a backup, as that release left it."""
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        database.executescript((release / "database.sql").read_text("utf-8"))
        database.execute("PRAGMA journal_mode = WAL")
    (folder / KEY_FILE).write_text(
        json.loads((release / "visitors.json").read_text())["secret_key"]
    )
    return folder


def with_a_game(folder, **settings):
    """A stopped site on which one game has been played."""
    with Site(folder, **settings | {"YACHT_BACKUP_DAYS": "0"}) as site:
        site.visitor().play()
    return Site(folder, **settings)


def games_in(folder):
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        return database.execute("SELECT count(*) FROM games_game").fetchone()[0]


def zero_a_page(folder, table):
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        [page] = database.execute(
            f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'"
        ).fetchone()
        [size] = database.execute("PRAGMA page_size").fetchone()
    with (folder / DATABASE_FILE).open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
