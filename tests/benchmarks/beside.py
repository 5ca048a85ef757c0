"""Four players' moves, while twelve connections keep asking for one route of the large site."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from statistics import median, quantiles
from threading import Event

from tests.benchmarks.large import is_chosen, large_site
from tests.benchmarks.measure import endless_moves, load, report
from tests.benchmarks.reading import FIRST_VISITS
from tests.visitor import PASSWORD, whole_game

PLAYERS, CONNECTIONS, AT_MOST = 4, 12, 10
SECONDS, IDLE_SECONDS = 2.5, 0.5
IDLE_ROUNDS = 6  # the latest, since one is too short for a p99
RETRY_SECONDS = 0.25


def run(folder):
    with large_site(folder) as large:
        visitors = [large.site.visitor().sign_up(f"player{number}") for number in range(PLAYERS)]
        players = [endless_moves(visitor, whole_game()) for visitor in visitors]
        load(players, 1)  # to warm up
        idle = [load(players, IDLE_SECONDS) for _ in range(IDLE_ROUNDS - 1)]

        print(f"A move's p99 beside {CONNECTIONS} connections / its idle p99.")
        for name, reader, client in loads(large):
            idle.append(load(players, IDLE_SECONDS))
            usual = p99([each for timings in idle[-IDLE_ROUNDS:] for each in timings])
            timings, statuses = beside(players, client, partial(large.visitor, reader))
            detail = f"{1000 * p99(timings):.0f} ms against {1000 * usual:.0f} ms; "
            detail += f"median {1000 * median(timings):.0f} ms of {len(timings)} moves; "
            report(name, p99(timings) / usual, at_most=AT_MOST, detail=detail + told(statuses))


def p99(timings):
    return quantiles(timings, n=100, method="inclusive")[-1]


def told(statuses):
    """Says how many requests were answered, and names each refusal and failure."""
    bad = sorted(status for status in statuses if status >= 400)
    parts = [f"{statuses.total() - sum(statuses[each] for each in bad)} answered"]
    parts += [f"{statuses[each]} {'FAILED' if each >= 500 else 'REFUSED'} ({each})" for each in bad]
    return ", ".join(parts)


def beside(players, client, new_visitor):
    """Each move's seconds, and how often the other connections got each status."""
    done = Event()

    def keep_asking():
        statuses = Counter()
        for status in client(new_visitor(), done):
            statuses[status] += 1
            if done.wait(RETRY_SECONDS if status >= 400 else 0):
                break
        return statuses

    with ThreadPoolExecutor(CONNECTIONS) as pool, ExitStack() as stack:
        stack.callback(done.set)
        tallies = [pool.submit(keep_asking) for _ in range(CONNECTIONS)]
        timings = load(players, SECONDS)
    return timings, sum((each.result() for each in tallies), Counter())


def loads(large):
    """Yields a name, a reader, and a client, which yields the status of each of its requests."""
    # All are tried before any load, since a download that was given up keeps its place a moment.
    for visit, is_download in list(large.pages()):
        yield visit.name, visit.reader, partial(downloads if is_download else reads, visit.path)
    others = [
        (FIRST_VISITS, "stranger", partial(first_visits, large.newcomers)),
        ("POST /accounts/login/", "stranger", sign_ins),
        ("POST /practice/sets/ filled_faces, no account", "stranger", practice_sets),
        ("POST /games/ no account", "stranger", first_games),
        ("POST /games/ replays, after 5,000", "replayer", replays),
    ]
    yield from (each for each in others if is_chosen(each[0]))


def reads(path, visitor, done):
    while True:
        yield visitor.get(path).status


def downloads(path, visitor, done):
    while True:
        visitor.connection.request("GET", path, None, visitor.headers())
        with visitor.connection.getresponse() as response:
            while response.read1() and not done.is_set():
                pass
        visitor.connection.close()  # so that the next try may meet another worker
        yield response.status


def first_visits(newcomers, visitor, done):
    with suppress(IndexError):  # the count of those answered shows if they ran out
        while True:
            visitor.cookies = newcomers.pop()
            yield visitor.get("/improve/").status


def as_strangers(page, action, fields, visitor, done):
    """Sends a page's form again and again, each time as somebody who has not been here before."""
    visitor.get(page)
    csrf = {"csrftoken": visitor.cookies["csrftoken"]}
    while True:
        visitor.cookies = dict(csrf)
        status = visitor.post(action, fields).status
        assert status != 200, f"{action} did not take its form"
        yield status


sign_ins = partial(
    as_strangers, "/accounts/login/", "/accounts/login/", {"login": "admin", "password": PASSWORD}
)
practice_sets = partial(
    as_strangers, "/practice/sets/", "/practice/sets/", {"card": "classic", "habit": "filled_faces"}
)
first_games = partial(as_strangers, "/", "/games/", {"mode": "classic", "roll": 1})


def replays(visitor, done):
    game = visitor.start("daily")
    while True:
        reply = visitor.post("/games/", {"mode": "daily", "replace": game.split("/")[2]})
        game = reply.headers.get("Location", game)
        yield reply.status
