"""A PostgreSQL that is behind a pooler, silent or read-only."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from config.postgresql import base
from config.server import THREADS
from tests import postgres
from tests.isolation import ON_POSTGRES, free_port, require, wait_for_port
from tests.site import Site, migrated_postgres
from tests.visitor import PASSWORD, whole_game

pytestmark = pytest.mark.skipif(not ON_POSTGRES, reason="runs with TEST_DATABASE=postgres")


@contextmanager
def pooled(url):
    """PgBouncer in transaction mode. Gives its process, and the database's address through it."""
    found = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    program = require(found, "PgBouncer is not installed. On Debian: apt-get install pgbouncer")
    server, port = postgres.shared(), free_port()
    config = f"{server.folder}/pgbouncer-{port}.ini"
    with open(config, "w") as file:  # noqa: PTH123
        file.write(
            f"[databases]\n* = host=127.0.0.1 port={server.port} user=yacht\n[pgbouncer]\n"
            f"listen_addr=127.0.0.1\nlisten_port={port}\nunix_socket_dir=\nauth_type=any\n"
            "pool_mode=transaction\ndefault_pool_size=2\n"
            "server_round_robin=1\n"  # as under traffic: each transaction gets the other connection
        )
    process = subprocess.Popen([program, "--quiet", config], user=server.user)
    try:
        wait_for_port(port)
        yield process, url.replace(f":{server.port}/", f":{port}/")
    finally:
        process.kill()
        process.wait()


def test_behind_pgbouncer_instances_start_together_and_leave_no_lock(tmp_path):
    direct = postgres.shared().new_database()
    with pooled(direct) as (_, url), ExitStack() as stack:
        sites = [Site(tmp_path / name, DATABASE_URL=url, YACHT_WORKERS="1") for name in "ab"]
        for site in sites:
            site.launch()
            stack.callback(site.kill)
        for name, site in zip(("Ann", "Bob"), sites, strict=True):
            visitor = site.wait_until_up().visitor().sign_up(name)
        visitor.play()
        assert "Bob" in visitor.get("/history/export.csv").text
        with psycopg.connect(direct) as connection:
            locks = connection.execute(
                "SELECT * FROM pg_locks JOIN pg_database ON oid = database "
                "WHERE locktype = 'advisory' AND datname = current_database()"
            )
            assert locks.fetchall() == []


def test_behind_pgbouncer_nothing_relies_on_keeping_a_server_connection(tmp_path):
    with (
        pooled(migrated_postgres()) as (_, url),
        Site(tmp_path, DATABASE_URL=url, YACHT_WORKERS="1") as site,
        psycopg.connect(url) as one,
        psycopg.connect(url) as other,
    ):

        def on_both_connections(query):
            found = [each.execute(query).fetchall() for each in (one, other)]
            one.commit(), other.commit()
            return found

        visitor = site.visitor().sign_up("Ann")
        one.execute("UPDATE games_user SET is_staff = true, is_superuser = true")
        on_both_connections("SELECT 1")
        game = visitor.play("daily")  # repeats its queries often enough for psycopg to prepare them
        pages = ["/admin/games/player/1/role/", "/admin/auth/group/add/", "/history/export.csv"]
        for page in [*pages, f"{game}review/"]:
            assert visitor.get(page).status == 200, page
        assert "games.move" in site.run("dumpdata", "games").stdout
        left = "SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_cursors"
        assert on_both_connections(left) == [[], []]


def test_a_silent_database_gives_503_and_leaves_static_files_alone(tmp_path):
    with (
        pooled(migrated_postgres()) as (pooler, url),
        Site(tmp_path, DATABASE_URL=url, YACHT_WORKERS="1") as site,
    ):
        visitor = site.visitor().sign_up("Ann")
        game, static = visitor.start(), visitor.static_files("/")[0]
        pooler.send_signal(signal.SIGSTOP)  # its sockets stay open, and still acknowledge
        paths = ["/daily/"] * (3 * THREADS - 1) + ["/healthz", static]
        with ThreadPoolExecutor(len(paths)) as pool:
            statuses = list(pool.map(lambda path: site.visitor().get(path).status, paths))
        assert statuses == [503] * (3 * THREADS) + [200]
        assert "has stopped answering" in site.log
        assert visitor.move(game, "roll/", {"step": 0}).status == 503
        pooler.send_signal(signal.SIGCONT)
        assert {visitor.move(game, *move).status for move in whole_game()} == {200}


def test_a_request_gives_up_on_a_query_but_a_command_does_not(monkeypatch):
    monkeypatch.setattr(base.Connection, "patience", 0.1)
    monkeypatch.setattr(base._Process, "is_in_doubt", False)
    monkeypatch.setattr(base._Process, "is_serving", False)
    connection = base.Connection.connect(postgres.shared().new_database())
    connection.execute("SELECT pg_sleep(0.4)")
    base._Process.is_serving = True
    with pytest.raises(psycopg.OperationalError, match="No answer"):
        connection.execute("SELECT pg_sleep(5)")
    assert connection.closed


def test_a_read_only_database_gives_503(tmp_path):
    url = migrated_postgres()
    with Site(tmp_path, DATABASE_URL=url) as site:
        visitor, other = site.visitor().sign_up("Ann"), site.visitor()
        with psycopg.connect(url, autocommit=True) as connection:
            name = connection.info.dbname
            connection.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
            connection.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid != pg_backend_pid()"
            )
        assert visitor.get("/history/").status == other.get("/accounts/login/").status == 200
        assert visitor.post("/games/", {"mode": "classic"}).status == 503
        assert other.post("/accounts/login/", {"login": "Ann", "password": PASSWORD}).status == 503
