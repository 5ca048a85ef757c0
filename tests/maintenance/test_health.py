"""The health line on the admin's first page, and the backup that it offers."""

import shutil
import sqlite3
from datetime import timedelta
from io import BytesIO, StringIO
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError

from games.lib.files import DATABASE_FILE, KEY_FILE
from games.maintenance import backups
from games.models import Game
from tests.factories import UserFactory, finished
from tests.isolation import ON_POSTGRES
from tests.pages import text
from tests.visitor import PASSWORD

on_sqlite = pytest.mark.skipif(ON_POSTGRES, reason="runs on SQLite")
WELL, URL = "All is well", "/admin/backup/"


@pytest.fixture
def host(transactional_db, settings, tmp_path, clock, client_of):
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path, tmp_path / "backups"
    return client_of(UserFactory(is_staff=True, is_superuser=True))


def line(client):
    return text(client.get("/admin/"))


@on_sqlite
def test_a_new_site_is_well_until_its_backup_is_overdue(host, clock):
    assert WELL in line(host)
    assert "No daily backup yet" in line(host)
    clock.shift(timedelta(hours=3))
    assert "backup is overdue" in line(host)
    backups.back_up_daily()
    clock.shift(timedelta(hours=25))
    assert WELL in line(host)
    assert "Last good backup: 25 Dec 2026, 15:00. Data checked: 25 Dec 2026, 15:00." in line(host)
    clock.shift(timedelta(hours=2))
    assert WELL not in line(host)


@on_sqlite
def test_a_failed_backup_shows_until_one_is_made(host, reviewer, client_of, tmp_path):
    full = shutil.disk_usage(tmp_path)._replace(free=2**20)
    with patch("shutil.disk_usage", return_value=full):
        with pytest.raises(backups.BackupFailed):
            backups.back_up_daily()
        assert "nearly full" in line(host)
        assert "no room" in text(host.post(URL, {"password": PASSWORD}))
    assert "The daily backup failed. There is no room" in line(host)
    assert "The daily backup failed." in line(client_of(reviewer))
    assert str(tmp_path) not in line(client_of(reviewer))
    backups.back_up_daily()
    assert WELL in line(host)


@on_sqlite
@pytest.mark.parametrize("days", [0, 7])
def test_damage_shows_until_a_check_passes(host, settings, days):
    settings.BACKUP_DAYS = days
    with patch.object(backups, "damage_in", return_value="Page 5"), pytest.raises(CommandError):
        backups.back_up_daily()
    assert "The database is damaged (Page 5)" in line(host)
    backups.back_up_daily()
    assert (WELL if days else "No trouble found, but the site doesn’t back itself up") in line(host)


def test_damage_that_the_page_itself_meets_is_named(host):
    error = DatabaseError("malformed")
    error.__cause__ = sqlite3.DatabaseError()
    error.__cause__.sqlite_errorname = "SQLITE_CORRUPT"
    with patch("config.admin_site.home_context", side_effect=error):
        assert "The database is damaged (malformed)" in line(host)


def test_an_audits_faults_and_the_work_left_show_until_they_are_mended(host, ann):
    finished(ann)
    Game.objects.update(score=1)
    with pytest.raises(CommandError):
        call_command("audit", stdout=StringIO())
    assert "left faults" in line(host)
    call_command("audit", "--repair", stdout=StringIO())
    assert "Data checked: 25 Dec 2026, 12:00. No background work left." in line(host)
    assert "left faults" not in line(host)
    Game.objects.update(feats=None)
    assert "Background jobs left: 1." in line(host)


@pytest.mark.skipif(not ON_POSTGRES, reason="runs on PostgreSQL")
def test_on_postgresql_no_backup_is_claimed_or_offered(host):
    assert "backups are up to the host" in line(host)
    assert "Download a backup" not in line(host)
    assert "pg_dump" in text(host.post(URL, {"password": PASSWORD}))


@on_sqlite
def test_the_download_is_a_whole_backup_and_leaves_nothing_behind(host, settings):
    archive = ZipFile(BytesIO(host.post(URL, {"password": PASSWORD}).getvalue()))
    assert archive.read(KEY_FILE).decode() == settings.SECRET_KEY
    assert archive.read(DATABASE_FILE).startswith(b"SQLite format 3")
    assert not list(settings.BACKUP_DIR.iterdir())


@on_sqlite
def test_the_download_takes_a_superuser_and_their_password(host, reviewer, client_of, as_ann):
    assert client_of(reviewer).post(URL, {"password": PASSWORD}).status_code == 403
    assert as_ann.post(URL, {"password": PASSWORD}).status_code == 302
    assert not host.get(URL, {"password": PASSWORD}).streaming
    for _ in range(5):
        assert "isn’t your password" in text(host.post(URL, {"password": "wrong"}))
    assert "Too many failed" in text(host.post(URL, {"password": PASSWORD}))


@on_sqlite
@pytest.mark.parametrize("is_fresh", [True, False])
def test_without_a_password_the_download_takes_a_fresh_proof(host, client_of, is_fresh):
    client = client_of(UserFactory(is_staff=True, is_superuser=True, password=None))
    with patch("games.accounts.forms.has_fresh_proof", return_value=is_fresh):
        reply = client.post(URL)
    assert reply.getvalue().startswith(b"PK") == is_fresh
