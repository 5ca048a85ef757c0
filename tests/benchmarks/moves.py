"""Whole games over HTTP against the real server, in turns with the baseline."""

import socket
from contextlib import ExitStack
from itertools import repeat
from statistics import mean, median, quantiles
from time import perf_counter

import psutil

from tests import postgres
from tests.benchmarks import slow_clients
from tests.benchmarks.measure import answered, endless_moves, load, ratio_interval, report, seconds
from tests.site import Site
from tests.visitor import whole_game

CLIENTS, IDLE = 8, 6
ROUND_SECONDS, WARM_UP = 0.5, 4
FEWEST_PAIRS, MOST_PAIRS, MARGIN = 20, 60, 0.025


def run(folder):
    compare("SQLite", folder / "sqlite", dict, target=0.9)
    if not postgres.find_programs():
        print(f"Not measured: {postgres.ADVICE}")
        return
    compare(
        "PostgreSQL",
        folder / "pg",
        lambda: {"DATABASE_URL": postgres.shared().new_database()},
        target=0.8,
    )


def compare(name, folder, database, target):
    site = Site(folder / "site", YACHT_GAMES_PER_HOUR="1000000", **database())
    bare = Site(
        folder / "bare", DJANGO_SETTINGS_MODULE="tests.benchmarks.baseline.settings", **database()
    )
    bare.run("migrate")
    bare.run("migrate", "--run-syncdb")  # the baseline's own tables, which refer to the users'

    with site, bare:
        visitors = [site.visitor().sign_up(f"player{number}") for number in range(CLIENTS)]
        players = [endless_moves(visitor, whole_game()) for visitor in visitors]
        strangers = [bare.visitor() for _ in range(CLIENTS)]
        others = [baseline_moves(visitor) for visitor in strangers]
        pairs, ours = in_turns((site, visitors, players), (bare, strangers, others))

        rates = [mean(side) for side in zip(*pairs, strict=True)]
        detail = "95% interval {:.3f} to {:.3f}; ".format(*ratio_interval(pairs))
        detail += "{:.0f}/s against {:.0f}/s; ".format(*rates) + f"{2 * len(pairs)} rounds each"
        report(f"{name}: moves / baseline", rates[0] / rates[1], at_least=target, detail=detail)

        p99, middle = quantiles(ours, n=100)[-1], median(ours)
        detail = f"{1000 * p99:.0f} ms against {1000 * middle:.0f} ms; slowest {max(ours):.2f} s"
        report(
            f"{name}: p99 / median, {IDLE} connections idle", p99 / middle, at_most=5, detail=detail
        )

        for page in ("/stats/", "/history/", "/daily/"):
            for visitor in visitors:
                answered(visitor.get(page))
        report_memory(name, site)
        slow_clients.run(name, site, players)
        site.kill()
        report(f"{name}: seconds to answer on a second start", seconds(site.start), at_most=2)


def report_memory(name, site):
    """Reports the processes' PSS, which counts a page that they share once. Only Linux has it."""
    if not psutil.LINUX:
        print("Not measured: memory as PSS, which needs Linux.")
        return
    master = psutil.Process(site.process.pid)
    used = sum(each.memory_full_info().pss for each in (master, *master.children()))
    report(f"{name}: MB of memory, as PSS over all processes", used / 1e6, at_most=300)


def baseline_moves(visitor):
    card = visitor.get("/join/").text
    return repeat(lambda: answered(visitor.move(card, "", {"step": 1, "hold": [0, 1]})))


def one_round(site, visitors, clients):
    """Moves a second, and each move's seconds."""
    # A connection stays with one worker, so an uneven deal would weigh on every round of a run.
    for visitor in visitors:
        visitor.connection.close()
    with ExitStack() as stack:
        for _ in range(IDLE):
            stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        began = perf_counter()
        timings = load(clients, ROUND_SECONDS)
        return len(timings) / (perf_counter() - began), timings


def in_turns(ours, theirs):
    """Pairs of rates, until their ratio is known closely enough; and our moves' seconds."""
    for _ in range(WARM_UP):
        one_round(*ours), one_round(*theirs)
    pairs, timings = [], []
    while len(pairs) < MOST_PAIRS:
        # Ours, theirs, theirs, ours: a machine that is speeding up or slowing favours neither.
        first, second, third, fourth = (one_round(*each) for each in (ours, theirs, theirs, ours))
        pairs.append(((first[0] + fourth[0]) / 2, (second[0] + third[0]) / 2))
        timings += first[1] + fourth[1]
        if len(pairs) >= FEWEST_PAIRS:
            low, high = ratio_interval(pairs)
            if high - low <= 2 * MARGIN:
                break
    return pairs, timings
