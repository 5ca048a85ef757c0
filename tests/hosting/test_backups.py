"""The backups that a SQLite site makes by itself, and `yacht restore`, on real folders."""

import fcntl
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import time
from contextlib import closing
from functools import partial

import pytest

from games.lib.files import DATABASE_FILE, KEY_FILE, LAST_CHECK
from tests.hosting.folders import games_in, released_folder, with_a_game, zero_a_page
from tests.releases.record import releases
from tests.site import Site
from tests.visitor import Visitor


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert found
    return found


def test_serving_backs_up_before_it_migrates_and_then_daily(tmp_path):
    data = released_folder(releases()[0], tmp_path / "data")
    games = games_in(data)
    with Site(tmp_path) as site:
        [daily] = wait_for(lambda: list(data.glob("backups/daily-*")))
    [upgrade] = data.glob("backups/upgrade-*")
    assert games_in(daily) == games_in(upgrade) == games
    with closing(sqlite3.connect(upgrade / DATABASE_FILE)) as database:
        assert "games_signon" not in "".join(database.iterdump())
    assert str(upgrade) in site.log
    assert "Made a new" not in site.log


def test_two_backups_from_upgrades_are_kept_and_migrate_makes_one_too(tmp_path):
    data, site = released_folder(releases()[0], tmp_path / "data"), Site(tmp_path)
    older = [data / f"backups/upgrade-2026010{day}-120000" for day in (1, 2)]
    for folder in older:
        released_folder(releases()[0], folder)
    site.run("migrate", "games", "0018")  # as an upgrade that was cut short
    [made] = set(data.glob("backups/*")) - set(older)
    site.run("usedatabase")
    assert set(data.glob("backups/*")) == {older[1], made}


def test_without_a_backup_nothing_is_migrated(tmp_path):
    data = released_folder(releases()[0], tmp_path / "data")
    sentence = Site(tmp_path, YACHT_BACKUP_DIR="/dev/null/backups").refusal("serve")
    assert "needs a backup first" in sentence
    with closing(sqlite3.connect(data / DATABASE_FILE)) as database:
        assert "games_signon" not in "".join(database.iterdump())


def test_a_download_is_restored_as_it_came_and_a_cut_one_is_refused(tmp_path):
    site, file = with_a_game(tmp_path / "old"), tmp_path / "yacht-backup (1).zip"
    download = f"open({str(file)!r}, 'wb').write(backups.zipped().read())"
    site.run("shell", "-c", f"from games.maintenance import backups; {download}")
    (cut := tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-100])
    new = Site(tmp_path / "new")
    assert "cut short" in new.refusal("restore", cut)
    new.run("restore", file)
    old_data, new_data = tmp_path / "old/data", tmp_path / "new/data"
    assert games_in(new_data) == games_in(old_data)
    assert (new_data / KEY_FILE).read_text() == (old_data / KEY_FILE).read_text()


def test_a_damaged_database_fails_backup_and_audit_and_is_restored(tmp_path):
    site = with_a_game(tmp_path)
    site.run("backup", tmp_path / "data/backups/daily-20260101-000000")
    zero_a_page(tmp_path / "data", "games_move")
    assert "The database is damaged" in site.refusal("backup", tmp_path / "bad")
    assert not (tmp_path / "bad").exists()
    with site:
        wait_for(lambda: "The daily backup failed. The database is damaged" in site.log)
    assert [each.name for each in tmp_path.glob("data/backups/*")] == ["daily-20260101-000000"]
    assert (tmp_path / "data" / LAST_CHECK).exists()
    site.follow(site.refusal("audit"))
    assert not (tmp_path / "data" / LAST_CHECK).exists()
    assert "Games audited: 1. Faults: 0" in site.run("audit").stdout


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_restore_holds_after_a_kill_has_left_a_log(tmp_path, by_hand):
    data, backup = tmp_path / "data", tmp_path / "my backup"
    with Site(tmp_path, YACHT_BACKUP_DAYS="0") as site:
        ann = site.visitor().sign_up("Ann")
        kept = ann.play()
        site.run("backup", backup)
        later = ann.play()
        assert "is running" in site.refusal("restore", backup, "--noinput")
    assert (data / f"{DATABASE_FILE}-wal").stat().st_size
    if by_hand:
        shutil.copy(backup / DATABASE_FILE, data)
    else:
        assert "Nothing was changed" in site.refusal("restore", backup)
        assert "Accounts: 1. Games: 1." in site.run("restore", backup, "--noinput").stdout
        [replaced] = data.glob("replaced-*")
        assert games_in(replaced) == 2
    with site:
        ann = Visitor(site.port, ann.cookies)
        assert (ann.get(kept).status, ann.get(later).status) == (200, 404)
    assert "Faults: 0" in site.run("audit").stdout


@pytest.mark.parametrize("release", releases(), ids=lambda folder: folder.name)
def test_any_releases_backup_is_restored_with_its_key(tmp_path, release):
    backup, site = released_folder(release, tmp_path / "backup"), Site(tmp_path)
    before = {file: file.read_bytes() for file in backup.iterdir()}
    site.run("restore", backup)
    assert {file: file.read_bytes() for file in backup.iterdir()} == before
    assert (tmp_path / "data" / KEY_FILE).read_text() == (backup / KEY_FILE).read_text()
    assert f"Games audited: {games_in(backup)}. Faults: 0" in site.run("audit").stdout


def test_an_unsound_backup_changes_nothing(tmp_path):
    site = with_a_game(tmp_path)
    damaged, later, other = (released_folder(releases()[0], tmp_path / name) for name in "abc")
    zero_a_page(damaged, "games_move")
    for folder, statement in (
        (later, "INSERT INTO django_migrations VALUES (999, 'games', '9999_later', '')"),
        (other, "DROP TABLE games_game"),
    ):
        with closing(sqlite3.connect(folder / DATABASE_FILE, isolation_level=None)) as database:
            database.execute(statement)
    causes = {damaged: "is damaged", later: "later version", other: "no Yacht Dice site"}
    for folder, cause in (causes | {tmp_path / "nowhere": "is not a backup"}).items():
        assert cause in site.refusal("restore", folder, "--noinput")
    assert games_in(tmp_path / "data") == 1
    assert not list(tmp_path.glob("data/replaced-*"))


def test_a_restore_waits_for_nobody_and_nobody_starts_during_one(tmp_path):
    site, backup = with_a_game(tmp_path), released_folder(releases()[0], tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE_FILE)) as old_release:
        old_release.execute("SELECT * FROM games_game").fetchall()
        assert "Another program" in site.refusal("restore", backup, "--noinput")
    with (tmp_path / "data/in_use").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "A restore is running" in site.refusal("serve")


def test_a_restore_that_was_cut_short_stops_the_site_until_it_is_finished(tmp_path):
    site, backup = with_a_game(tmp_path), released_folder(releases()[0], tmp_path / "backup")
    (tmp_path / "data/restoring").write_text(str(backup))
    site.follow(site.refusal("serve"))
    assert f"Games audited: {games_in(backup)}." in site.run("audit").stdout


def test_a_start_makes_all_that_the_site_wrote_private(tmp_path):
    def open_to_others():
        paths = [data, *data.rglob("*")]
        return {each.name for each in paths if stat.S_IMODE(each.lstat().st_mode) & 0o077}

    data, site = released_folder(releases()[0], tmp_path / "data"), Site(tmp_path)
    for path in (data, *data.iterdir()):
        path.chmod(0o755)
    mask = os.umask(0)
    try:
        site.launch()
    finally:
        os.umask(mask)
    site.wait_until_up().visitor().play()
    wait_for(lambda: list(data.glob("backups/daily-*")))
    site.kill()
    assert open_to_others() == set()

    (data / "someone else's").touch()
    for path in (data, *data.iterdir()):
        path.chmod(0o755)
    site.start().kill()
    assert open_to_others() == {"data", "someone else's"}


def test_a_log_whose_database_has_gone_is_set_aside_too(tmp_path):
    site, backup = with_a_game(tmp_path), released_folder(releases()[0], tmp_path / "backup")
    log = (tmp_path / "data" / f"{DATABASE_FILE}-wal").read_bytes()
    (tmp_path / "data" / DATABASE_FILE).unlink()
    site.run("restore", backup)
    assert [each.read_bytes() for each in tmp_path.glob("data/replaced-*/*-wal")] == [log]


def test_the_stale_file_of_a_site_that_has_moved_is_no_backup(tmp_path):
    moved = released_folder(releases()[0], tmp_path / "moved")
    (moved / "serves").write_text("postgres://yacht@db/yacht")
    assert "is out of date" in Site(tmp_path).refusal("restore", moved)
    forgetful = Site(tmp_path, YACHT_DATA_DIR=str(moved))
    assert forgetful.refusal("demo", "--remove").endswith("/yacht yacht demo --remove`.")
    forgetful.run("usedatabase")
    Site(tmp_path).run("restore", moved)


def test_a_new_site_never_rotates_the_backups_of_the_one_before(tmp_path):
    released_folder(releases()[0], tmp_path / "data/backups/daily-20260101-000000")
    assert "backups stay in" in Site(tmp_path).run("usedatabase").stdout
    [kept] = tmp_path.glob("data/backups/*")
    assert kept.name == "earlier-site-daily-20260101-000000"


@pytest.mark.skipif(os.geteuid(), reason="needs root")
def test_what_root_restores_belongs_to_the_owner_of_the_folder(tmp_path):
    (data := tmp_path / "data").mkdir()
    os.chown(data, 1234, 1234)
    Site(tmp_path).run("restore", released_folder(releases()[0], tmp_path / "backup"))
    assert {each.stat().st_uid for each in data.rglob("*")} == {1234}


def test_ctrl_c_at_a_question_ends_without_a_traceback(tmp_path):
    site, data = Site(tmp_path), released_folder(releases()[0], tmp_path / "data")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*site.yacht, "restore", shutil.copytree(data, tmp_path / "backup")]
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, env=site.environment, preexec_fn=hears, **pipes) as process:
        assert b"Last move: 20" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")
