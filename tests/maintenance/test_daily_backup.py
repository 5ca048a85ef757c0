import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import pytest
from django.db import connection

from config.sqlite import base
from games.maintenance import backups
from tests.factories import finished
from tests.isolation import ON_POSTGRES
from tests.pages import text

pytestmark = pytest.mark.skipif(ON_POSTGRES, reason="runs on SQLite")


@pytest.fixture
def kept(transactional_db, settings, tmp_path, clock):
    settings.BACKUP_DIR = tmp_path
    return lambda: sorted(each.name for each in tmp_path.iterdir())


def test_one_is_made_each_day_and_seven_are_kept(kept, ann, clock, tmp_path):
    for name in ("daily-notes", "upgrade-20260101-000000", ".draft-left-by-a-kill"):
        (tmp_path / name).mkdir()
    for _ in range(9):
        backups.back_up_daily()
        clock.shift(timedelta(hours=1))
        backups.back_up_daily()
        clock.shift(timedelta(hours=23))
    days = [*range(20261227, 20261232), 20270101, 20270102]
    assert kept() == [
        *(f"daily-{day}-120000" for day in days),
        "daily-notes",
        "upgrade-20260101-000000",
    ]


def test_a_clock_set_back_does_not_cost_the_newest_backup(kept, ann, clock, settings):
    settings.BACKUP_DAYS = 1
    backups.back_up_daily()
    clock.shift(timedelta(days=-3))
    backups.back_up_daily()
    assert kept() == ["daily-20261222-120000"]


def test_a_site_that_nobody_has_used_pushes_no_backup_out(kept):
    backups.back_up_daily()
    assert kept() == []


def test_none_are_kept_at_zero_days(kept, ann, settings):
    backups.back_up_daily()
    settings.BACKUP_DAYS = 0
    backups.back_up_daily()
    assert kept() == []


def test_one_that_would_nearly_fill_the_disk_is_not_begun(kept, ann, clock, settings, tmp_path):
    settings.BACKUP_DAYS = 1
    backups.back_up_daily()
    clock.shift(timedelta(days=1))
    just_fits = shutil.disk_usage(tmp_path)._replace(free=5 * 2**20)
    with (
        patch("shutil.disk_usage", return_value=just_fits),
        pytest.raises(backups.BackupFailed, match="no room"),
    ):
        backups.back_up_daily()
    assert kept() == ["daily-20261225-120000"]


def test_about_says_how_long_deleted_data_lasts(client, db, settings):
    assert "daily backups for about 7 days" in text(client.get("/about/"))
    settings.BACKUP_DAYS = 0
    assert "daily backups" not in text(client.get("/about/"))


def test_the_log_is_emptied_as_it_fills_but_never_beside_a_writer(
    transactional_db, ann, monkeypatch
):
    monkeypatch.setattr(base, "LOG_BYTES", 200_000)
    connection.close()
    file = connection.settings_dict["NAME"]
    for _ in range(3):  # some megabytes of log
        finished(ann)
    assert Path(f"{file}-wal").stat().st_size < 400_000
    assert connection.connection.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    with closing(sqlite3.connect(file)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            connection.checkpoint()
    connection.close()


def test_a_backup_that_is_served_as_a_site_is_never_rotated(kept, ann, settings, tmp_path):
    settings.BACKUP_DAYS = 1
    (served := tmp_path / "daily-20260101-000000").mkdir()
    (served / "in_use").touch()
    backups.back_up_daily()
    assert kept() == [served.name, "daily-20261225-120000"]
