import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import postgres
from tests.hosting.docs import example
from tests.isolation import ON_POSTGRES
from tests.site import Site
from tests.visitor import Visitor, whole_game

pytestmark = pytest.mark.skipif(not ON_POSTGRES, reason="runs with TEST_DATABASE=postgres")


def test_two_instances_start_together_and_share_one_game(tmp_path):
    shared = {"DATABASE_URL": postgres.shared().new_database(), "YACHT_SECRET_KEY": "shared" * 9}
    sites = [Site(tmp_path / name, **shared) for name in ("one", "two")]
    with ExitStack() as stack:
        for site in sites:
            site.launch()
            stack.callback(site.kill)
        first = sites[0].wait_until_up().visitor().sign_up("Ann")
        both = [first, Visitor(sites[1].wait_until_up().port, first.cookies)]
        game = first.start()
        for number, move in enumerate(whole_game()):
            assert both[number % 2].move(game, *move).status == 200
        assert both[0].record(game) == both[1].record(game)
        assert first.record(game)["status"] == "finished"


def test_the_game_goes_on_after_the_database_was_away(tmp_path):
    database = postgres.Postgres()
    with Site(tmp_path, DATABASE_URL=database.new_database()) as site:
        visitor = site.visitor().sign_up("Ann")
        game = visitor.start()
        database.stop()
        replies = [visitor.move(game, "roll/", {"step": 0}), visitor.get(game)]
        assert [(r.status, "its database" in r.text) for r in replies] == [(503, True)] * 2
        assert visitor.get("/healthz").status == 503
        database.start()
        assert {visitor.move(game, *move).status for move in whole_game()} == {200}
    assert "(database: connection failed" in site.log


def test_backup_points_to_pg_dump(site):
    assert "pg_dump" in site.run("backup", check=False).stderr


def read(visitor, page):
    """Returns a page without its forms' token, which Django masks afresh for each reply."""
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", visitor.get(page).text)


# As releases before `yacht restore` had it.
BY_A_DUMP = """
yacht dumpdata --natural-foreign -e contenttypes -e auth.permission -o yacht.jsonl --format jsonl
export DATABASE_URL=postgres://yacht:PASSWORD@localhost/yacht
yacht migrate
yacht loaddata yacht.jsonl
yacht audit
"""


@pytest.mark.parametrize("by_a_dump", [False, True])
def test_the_documented_move_from_sqlite_keeps_everything(tmp_path, by_a_dump):
    pages = ["/history/export.json", "/history/", "/stats/?mode=daily", "/practice/"]
    with Site(tmp_path) as old:
        old.run("demo", "--players=2", "--games=8", "--days=1")
        account, guest = old.visitor().sign_up("Zoë"), old.visitor()
        account.play("daily")
        account.get("/")  # shows the sign-up's message, once
        waiting = guest.start()
        guest.move(waiting, "roll/", {"step": 0})
        before = [read(account, page) for page in pages], guest.record(waiting)

    url = postgres.shared().new_database()
    steps = BY_A_DUMP if by_a_dump else example("sh", "PASSWORD@localhost")
    steps = steps.replace("postgres://yacht:PASSWORD@localhost/yacht", url)
    steps = steps.replace("/var/lib/yacht", str(tmp_path / "data"))
    path = f"{Path(sys.executable).parent}:{old.environment['PATH']}"
    environment = old.environment | {"PATH": path}
    subprocess.run(["sh", "-e"], input=steps.encode(), env=environment, cwd=tmp_path, check=True)

    new = Site(tmp_path, DATABASE_URL=url)
    new.port = old.port  # which pages name in their previews
    with new:
        account, guest = (Visitor(new.port, each.cookies) for each in (account, guest))
        for page, shown in zip(pages, before[0], strict=True):
            assert read(account, page) == shown, page
        assert guest.record(waiting) == before[1]
        assert account.record(account.play())["status"] == "finished"
    assert "run pg_dump" in new.log
    assert f"`DATABASE_URL={url} yacht backup`" in old.refusal("backup")
