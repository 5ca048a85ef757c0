"""Four players' moves, through a piece of long work or its first 30 seconds. On SQLite."""

import json
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import psutil

from games.lib.files import DATABASE_FILE
from tests.benchmarks.beside import AT_MOST, PLAYERS, p99
from tests.benchmarks.measure import endless_moves, load, report, seconds
from tests.site import Site
from tests.visitor import PASSWORD, Visitor, whole_game

IDLE_SECONDS, PRACTICE_SECONDS, TAPS = 3, 4, 8
MOVING_SECONDS, LONGEST_SECONDS = 30, 1200
IMPORTED = 10_000


def run(folder):
    with Site(folder, YACHT_GAMES_PER_HOUR="1000000") as site:
        built = json.loads(inside(site, "build()"))
        inside(site, "expire_guests()")
        measure(site, built, WORK)


def run_import(folder):
    with Site(folder, YACHT_GAMES_PER_HOUR="1000000") as site:
        inside(site, f"write_export({IMPORTED})")
        measure(site, folder / "export.json", {f"importing {IMPORTED:,} games": import_games})


def measure(site, built, works):
    visitors = [site.visitor().sign_up(f"player{number}") for number in range(PLAYERS)]
    players = [endless_moves(visitor, whole_game()) for visitor in visitors]
    load(players, 1)  # to warm up

    print("A move's p99 beside long work / its idle p99.")
    for name, work in works.items():
        usual = p99(load(players, IDLE_SECONDS))
        timings, took = beside(players, partial(work, site, built))
        detail = f"{1000 * p99(timings):.0f} ms against {1000 * usual:.0f} ms; "
        detail += f"slowest {1000 * max(timings):.0f} ms of {len(timings)} moves in {took:.1f} s"
        report(name, p99(timings) / usual, at_most=AT_MOST, detail=detail)


def inside(site, call):
    code = f"from tests.benchmarks import inside_steps; print(inside_steps.{call})"
    return site.run("shell", "--verbosity=0", "-c", code).stdout


def beside(players, work):
    """Each move's seconds while the work lasts, and the work's own."""
    until = time.monotonic() + MOVING_SECONDS

    def keep_moving(moves):
        timings = []
        while not working.done() and time.monotonic() < until:
            timings.append(seconds(next(moves)))
        return timings

    with ThreadPoolExecutor(1 + len(players)) as pool:
        working = pool.submit(seconds, work)
        return [each for some in pool.map(keep_moving, players) for each in some], working.result()


def send(site, cookies, path, fields):
    visitor = Visitor(site.port, dict(cookies))
    visitor.get(path)
    assert visitor.post(path, fields).status == 302
    return visitor.cookies


def wait_until_none(site, rows):
    deadline = time.monotonic() + LONGEST_SECONDS
    with closing(sqlite3.connect(site.folder / "data" / DATABASE_FILE)) as database:
        while database.execute(f"SELECT 1 FROM {rows}").fetchall():
            assert time.monotonic() < deadline, f"There are still rows in {rows}."
            time.sleep(0.1)


def back_up(site, built):
    site.run("backup", site.folder / "backup")


def delete_account(site, built):
    send(site, built["cookies"]["leaver"], "/accounts/delete/", {"password": PASSWORD})
    wait_until_none(site, f"games_player WHERE id = {built['leaver']}")


def clean_up(site, built):
    assert "Guests removed: 200." in site.run("cleanup").stdout


def practise(site, built):
    def keep_tapping(_):
        visitor = Visitor(site.port, dict(built["cookies"]["learner"]))
        while time.monotonic() < until:
            assert visitor.get("/practice/").status == 302

    until = time.monotonic() + PRACTICE_SECONDS
    with ThreadPoolExecutor(TAPS) as pool:
        list(pool.map(keep_tapping, range(TAPS)))


def delete_club(site, built):
    send(site, built["cookies"]["host"], f"{built['club']}delete/", {"asked": 1})
    wait_until_none(site, "games_club")


def sign_in(site, built):
    fields = {"login": "host", "password": PASSWORD}
    cookies = send(site, built["cookies"]["regular"], "/accounts/login/", fields)
    send(site, cookies, "/accounts/guest-games/", {"mine": 1})


def import_games(site, export):
    def peak_memory():
        workers = psutil.Process(site.process.pid).children()
        statuses = [Path(f"/proc/{worker.pid}/status").read_text() for worker in workers]
        return sum(1024 * int(re.search(r"VmHWM:\s*(\d+)", each)[1]) for each in statuses)

    visitor, data = site.visitor().sign_up("newcomer"), export.read_bytes()
    before = peak_memory()
    assert visitor.import_games(data).status == 302
    wait_until_none(site, "games_importbatch LIMIT 1")
    assert f'id="added">{IMPORTED:,}<' in visitor.get("/history/import/").text
    grown = peak_memory() - before
    detail = f"{grown / 1e6:.0f} MB for a file of {len(data) / 1e6:.0f} MB"
    report(
        "the workers' peak memory grew by / the file", grown / len(data), at_most=5, detail=detail
    )


WORK = {
    "a backup of all those games": back_up,
    "deleting an account with 10,000 games": delete_account,
    "the cleanup of 200 guests with 50 games each": clean_up,
    "eight taps on /practice/, 10,000 games unfilled": practise,
    "deleting a club with 20,000 entries": delete_club,
    "signing in a guest with 10,000 games": sign_in,
}
