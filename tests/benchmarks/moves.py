"""Whole games over HTTP against the real server, in turns with the baseline."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import repeat
from statistics import median, quantiles
from time import perf_counter

import psutil

from tests import postgres
from tests.benchmarks.measure import answered, endless_moves, report, seconds
from tests.site import Site
from tests.visitor import whole_game

CLIENTS, IDLE, ROUNDS, ROUND_SECONDS = 8, 6, 5, 4


def run(folder):
    compare("SQLite", folder / "sqlite", dict)
    if not postgres.find_programs():
        print(f"Not measured: {postgres.ADVICE}")
        return
    compare("PostgreSQL", folder / "pg", lambda: {"DATABASE_URL": postgres.shared().new_database()})


def compare(name, folder, database):
    site = Site(folder / "site", YACHT_GAMES_PER_HOUR="1000000", **database())
    bare = Site(
        folder / "bare", DJANGO_SETTINGS_MODULE="tests.benchmarks.baseline.settings", **database()
    )
    bare.run("migrate")
    bare.run("migrate", "--run-syncdb")  # the baseline's own tables, which refer to the users'

    with site, bare:
        visitors = [site.visitor().sign_up(f"player{number}") for number in range(CLIENTS)]
        players = [endless_moves(visitor, whole_game()) for visitor in visitors]
        others = [baseline_moves(bare.visitor()) for _ in range(CLIENTS)]
        load(site, players), load(bare, others)  # to warm both up
        rounds = [(load(site, players), load(bare, others)) for _ in range(ROUNDS)]
        ours, theirs = ([t for each in side for t in each] for side in zip(*rounds, strict=True))

        rates = [len(side) / (ROUNDS * ROUND_SECONDS) for side in (ours, theirs)]
        ratios = sorted(len(mine) / len(other) for mine, other in rounds)
        detail = "{:.0f}/s against {:.0f}/s; ".format(*rates)
        detail += f"rounds from {ratios[0]:.2f} to {ratios[-1]:.2f}"
        report(f"{name}: moves / baseline", rates[0] / rates[1], at_least=0.8, detail=detail)

        p99, middle = quantiles(ours, n=100)[-1], median(ours)
        detail = f"{1000 * p99:.0f} ms against {1000 * middle:.0f} ms; slowest {max(ours):.2f} s"
        report(
            f"{name}: p99 / median, {IDLE} connections idle", p99 / middle, at_most=5, detail=detail
        )

        for page in ("/stats/", "/history/", "/daily/"):
            for visitor in visitors:
                answered(visitor.get(page))
        master = psutil.Process(site.process.pid)
        resident = sum(each.memory_info().rss for each in (master, *master.children()))
        report(f"{name}: MB resident, summed over processes", resident / 1e6, at_most=300)
        site.kill()
        report(f"{name}: seconds to answer on a second start", seconds(site.start), at_most=2)


def baseline_moves(visitor):
    card = visitor.get("/join/").text
    return repeat(lambda: answered(visitor.move(card, "", {"step": 1, "hold": [0, 1]})))


def load(site, clients):
    """Each move's seconds. Starting the next game takes time, but is not counted as a move."""
    until = perf_counter() + ROUND_SECONDS

    def keep_moving(moves):
        timings = []
        while perf_counter() < until:
            timings.append(seconds(next(moves)))
        return timings

    with ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as pool:
        for _ in range(IDLE):
            stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        return [each for timings in pool.map(keep_moving, clients) for each in timings]
