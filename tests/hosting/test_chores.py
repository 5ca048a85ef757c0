import sqlite3
import time
from contextlib import closing

from games.lib.files import DATABASE_FILE
from tests.releases.record import releases
from tests.site import Site
from tests.visitor import PASSWORD


def test_serving_an_older_database_weighs_its_games_in_the_background(tmp_path):
    dumps = [(release / "database.sql").read_text("utf-8") for release in releases()]
    (tmp_path / "data").mkdir(mode=0o700)
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE_FILE)) as database:
        database.executescript(next(dump for dump in dumps if "games_evidence" not in dump))
    with Site(tmp_path) as site:
        deadline = time.monotonic() + 60
        while "Games weighed" not in site.log and time.monotonic() < deadline:
            time.sleep(0.1)
        assert "Games weighed for evidence" in site.log
    with closing(sqlite3.connect(tmp_path / "data" / DATABASE_FILE)) as database:
        assert database.execute("SELECT * FROM games_evidence").fetchall()
        assert not database.execute("SELECT * FROM games_unweighed").fetchall()


def test_a_running_site_finishes_a_large_deletion_unasked(tmp_path):
    with Site(tmp_path) as site:
        ann = site.visitor().sign_up("Ann")
        site.run("shell", "-c", "from tests.benchmarks import inside; inside.history('Ann', 200)")
        ann.get("/accounts/delete/")
        assert ann.post("/accounts/delete/", {"password": PASSWORD}).status == 302
        deadline = time.monotonic() + 60
        with closing(sqlite3.connect(tmp_path / "data" / DATABASE_FILE)) as database:
            while database.execute("SELECT * FROM games_player").fetchall():
                assert time.monotonic() < deadline
                time.sleep(0.1)
