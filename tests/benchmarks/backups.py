"""SIGKILLs a backup, a restore and an upgrade at random points, 100 times each or `KILLS=10`.

Each kill falls between the command's first write and the time at which it usually ends.
"""

import os
import shutil
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing, suppress
from random import Random
from time import monotonic, sleep

from games.lib.files import DATABASE_FILE, DRAFT, KEY_FILE
from tests.benchmarks.measure import report
from tests.hosting.folders import released_folder
from tests.releases.record import releases
from tests.site import Site, collected_files

BALLAST_BYTES = 20 * 2**20  # so that copying takes long enough to be cut short


def run(folder):
    kills, random = int(os.environ.get("KILLS", 100)), Random(0)
    old = released_folder(releases()[-1], folder / "old")
    with closing(sqlite3.connect(old / DATABASE_FILE)) as database:
        database.execute(f"CREATE TABLE ballast AS SELECT randomblob({BALLAST_BYTES})")
    live = released_folder(releases()[0], folder / "live/data")
    Site(live.parent).run("usedatabase")
    shutil.rmtree(live / "backups")
    assert held_by(old) != held_by(live)

    for trial in (backup, restore, upgrade):
        usual = trial(Killer(folder / "site", None), old, live)[1]
        outcomes = Counter(
            trial(Killer(folder / "site", random.uniform(0, usual)), old, live)[0]
            for _ in range(kills)
        )
        detail = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
        whole = 100 * (kills - outcomes["LOST"]) / kills
        report(
            f"{trial.__name__}: % of kills that lost nothing", whole, at_least=100, detail=detail
        )


class Killer(Site):
    """A site whose next command is killed so many seconds after it first writes."""

    def __init__(self, folder, after):
        shutil.rmtree(folder, ignore_errors=True)
        super().__init__(folder, YACHT_BACKUP_DAYS="0")
        self.after, self.data = after, folder / "data"

    def run_until_killed(self, data, *arguments):
        """Runs the command on a copy of a data folder. Returns how long it wrote for."""
        shutil.copytree(data, self.data)
        with subprocess.Popen(
            [*self.yacht, *arguments],
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while process.poll() is None and not self.has_begun():
                sleep(0.001)
            began = monotonic()
            with suppress(subprocess.TimeoutExpired):
                process.wait(self.after)
            process.kill()
        return monotonic() - began

    def has_begun(self):
        places = (self.folder, self.data, self.data / "backups")
        return any(next(place.glob(f"{DRAFT}*"), None) for place in places)

    def serves(self):
        shutil.copytree(collected_files(), self.data / "static")
        with self:
            return held_by(self.data)


def held_by(folder):
    """The moves and key in a folder, or None if its database is not sound."""
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            return None
        moves = database.execute("SELECT game_id, count(*) FROM games_move GROUP BY 1").fetchall()
    return moves, (folder / KEY_FILE).read_text()


def migrations_in(folder):
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database:
        return database.execute("SELECT app, name FROM django_migrations").fetchall()


def backup(site, old, live):
    copy = site.folder / "copy"
    took = site.run_until_killed(old, "backup", copy)
    if held_by(site.data) != held_by(old) or (copy.exists() and held_by(copy) != held_by(old)):
        return "LOST", took
    return "left a whole backup" if copy.exists() else "left none", took


def restore(site, old, live):
    took = site.run_until_killed(live, "restore", old, "--noinput")
    was_cut_short = (site.data / "restoring").exists()
    if was_cut_short:
        site.follow(site.refusal("serve"))
    served = site.serves()
    if served == held_by(live) and not was_cut_short:
        return "changed nothing", took
    if served != held_by(old) or held_by(live) not in map(held_by, site.data.glob("replaced-*")):
        return "LOST", took
    return "were finished by the command that the start named" if was_cut_short else "ended", took


def upgrade(site, old, live):
    took = site.run_until_killed(old, "usedatabase")
    had_backup = any(site.data.glob("backups/upgrade-*"))
    served, before = site.serves(), migrations_in(old)
    kept = [
        each
        for each in site.data.glob("backups/upgrade-*")
        if migrations_in(each) == before and held_by(each) == held_by(old)
    ]
    if served != held_by(old) or not kept:
        return "LOST", took
    return "fell after its backup" if had_backup else "fell within its backup", took
