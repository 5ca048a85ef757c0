"""Each slip stops with one sentence, and the one command in it goes on."""

import resource
import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest

from games.lib.files import DATABASE_FILE
from tests import postgres
from tests.hosting.folders import games_in, released_folder, with_a_game
from tests.isolation import ON_POSTGRES
from tests.releases.record import releases
from tests.site import Site, migrated_postgres

on_postgres = pytest.mark.skipif(not ON_POSTGRES, reason="runs with TEST_DATABASE=postgres")
on_sqlite = pytest.mark.skipif(ON_POSTGRES, reason="runs on SQLite")


@on_sqlite
@pytest.mark.parametrize("has_backup", [False, True])
@pytest.mark.parametrize("by_an_earlier_release", [False, True])
def test_a_database_that_has_gone_is_not_made_afresh(tmp_path, has_backup, by_an_earlier_release):
    site, data = with_a_game(tmp_path), tmp_path / "data"
    if has_backup:
        site.run("backup", data / "backups/daily-20260101-000000")
    for file in data.glob(f"{DATABASE_FILE}*"):
        file.unlink()
    if by_an_earlier_release:
        (data / "serves").unlink()
    [sentence] = {site.refusal(command) for command in ("serve", "migrate", "backup")}
    assert "is gone or empty" in sentence
    assert not (data / DATABASE_FILE).exists()
    site.follow(sentence)
    with site:
        assert games_in(data) == has_backup


@on_sqlite
def test_a_later_versions_database_is_refused(tmp_path):
    site = with_a_game(tmp_path)
    site.run("backup", tmp_path / "data/backups/upgrade-20260101-000000")
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE_FILE, isolation_level=None)) as file:
        file.execute("INSERT INTO django_migrations VALUES (999, 'games', '9999_later', '')")
    site.run("check")
    sentence = site.refusal("serve")
    assert "A later version" in sentence
    assert "A later version" in site.refusal("usedatabase")
    site.follow(sentence)
    assert "Faults: 0" in site.run("audit").stdout


@on_sqlite
@pytest.mark.parametrize("most", [0, 100_000, 1_000_000])
def test_a_start_on_a_full_disk_is_a_sentence_and_leaves_no_torn_file(tmp_path, most):
    site = Site(tmp_path)
    if most == 100_000:  # it gets as far as the static files
        site.run("migrate")
    result = subprocess.run(
        [*site.yacht, "serve", "--bind", f"127.0.0.1:{site.port}"],
        env=site.environment,
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
    )
    [sentence] = result.stderr.splitlines()
    assert "free space" in sentence
    site.launch()
    try:
        assert site.wait_until_up().visitor().get("/").status == 200
    finally:
        site.kill()
    sizes = {each.stat().st_size for each in tmp_path.glob("data/static/**/*.*")}
    assert most not in sizes


@on_postgres
@pytest.mark.parametrize("release", releases(), ids=lambda folder: folder.name)
@pytest.mark.parametrize("is_migrated", [False, True])
def test_an_empty_database_beside_a_full_file_takes_its_games(tmp_path, release, is_migrated):
    data = released_folder(release, tmp_path / "data")
    url = migrated_postgres() if is_migrated else postgres.shared().new_database()
    site = Site(tmp_path, DATABASE_URL=url)
    site.follow(site.refusal("serve"))
    assert f"Games audited: {games_in(data)}. Faults: 0" in site.run("audit").stdout
    assert "is out of date" in site.refusal("restore", data, "--noinput")
    backup = released_folder(release, tmp_path / "backup")
    assert "already holds a site" in site.refusal("restore", backup, "--noinput")
    for command in (["serve"], ["changepassword", "Ann"], ["restore", data, "--noinput"]):
        assert "DATABASE_URL is not set" in Site(tmp_path).refusal(*command)


@on_postgres
def test_a_site_that_nobody_has_used_moves_without_ceremony(tmp_path):
    with Site(tmp_path):
        pass
    with Site(tmp_path, DATABASE_URL=postgres.shared().new_database()) as site:
        assert "Made a new, empty site" in site.log


@on_postgres
def test_another_empty_database_is_refused_until_the_host_means_it(tmp_path):
    with_a_game(tmp_path, DATABASE_URL=migrated_postgres())
    site = Site(tmp_path, DATABASE_URL=postgres.shared().new_database())
    assert "a new, empty site" in site.follow(site.refusal("serve")).stdout
    with site:
        site.visitor().play()


@on_postgres
def test_a_role_that_may_not_create_tables_is_told_what_to_grant(tmp_path):
    url = postgres.shared().new_database()
    with psycopg.connect(url, autocommit=True) as owner:
        owner.execute("CREATE ROLE lodger LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        site = Site(tmp_path, DATABASE_URL=url.replace("yacht@", "lodger@"))
        [sentence] = {site.refusal(command) for command in ("serve", "migrate")}
        owner.execute(sentence.split("'")[-2])
    site.run("migrate")
