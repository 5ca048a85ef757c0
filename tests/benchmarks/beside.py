"""Other players' moves, while one account keeps asking for something heavy. On SQLite."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median, quantiles
from threading import Event

from tests.benchmarks.growth import inside
from tests.benchmarks.measure import answered, endless_moves, load, report
from tests.site import Site
from tests.visitor import Visitor, whole_game

PLAYERS, SECONDS = 4, 8
GAMES, REPLAYS = 10_000, 5_000


def run(folder):
    with Site(folder, YACHT_GAMES_PER_HOUR="1000000") as site:
        hoarder, replayer = (site.visitor().sign_up(name) for name in ("hoarder", "replayer"))
        inside(site, f"history('hoarder', {GAMES}), inside.replays('replayer', {REPLAYS})")
        visitors = [site.visitor().sign_up(f"player{number}") for number in range(PLAYERS)]
        players = [endless_moves(visitor, whole_game()) for visitor in visitors]
        load(players, 1)  # to warm up

        for name, account, pests in (
            ("nothing else", None, []),
            ("8 exports", hoarder, [exports("csv"), exports("json")] * 4),
            ("1 client starting replays", replayer, [replays]),
            ("2 clients reading stats", hoarder, [stats] * 2),
        ):
            done = Event()
            with ThreadPoolExecutor(8) as pool, ExitStack() as stack:
                stack.callback(done.set)
                tallies = [
                    pool.submit(Counter, pest(Visitor(site.port, dict(account.cookies)), done))
                    for pest in pests
                ]
                timings = load(players, SECONDS)
            tally = sum((each.result() for each in tallies), Counter())
            detail = f"median {1000 * median(timings):.0f} ms of {len(timings)} moves"
            detail += "".join(f"; {count} {what}" for what, count in sorted(tally.items()))
            p99 = 1000 * quantiles(timings, n=100, method="inclusive")[-1]
            report(f"A move's p99 in ms, beside {name}", p99, at_most=500, detail=detail)


def exports(kind):
    def keep_exporting(visitor, done):
        while not done.is_set():
            visitor.connection.request("GET", f"/history/export.{kind}", None, visitor.headers())
            with visitor.connection.getresponse() as response:
                assert response.status in (200, 429), response.status
                yield "exports begun" if response.status == 200 else "refused"
                while response.read1() and not done.is_set():
                    pass
            visitor.connection.close()  # so that the next try may meet another worker
            done.wait(0.25)

    return keep_exporting


def replays(visitor, done):
    game = visitor.start("daily")
    while not done.is_set():
        reply = visitor.post("/games/", {"mode": "daily", "replace": game.split("/")[2]})
        assert reply.status == 302, reply.text[:500]
        assert reply.headers["Location"] != game
        game = reply.headers["Location"]
        yield "started"


def stats(visitor, done):
    while not done.is_set():
        answered(visitor.get("/stats/"))
        yield "pages"
