from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median, quantiles
from time import perf_counter


def seconds(work):
    began = perf_counter()
    work()
    return perf_counter() - began


def side_by_side(first, second, rounds=25):
    """Median seconds of each, taken in turns so that the machine's moods hit both alike."""
    first(), second()
    timings = [(seconds(first), seconds(second)) for _ in range(rounds)]
    return tuple(median(column) for column in zip(*timings, strict=True))


def ratio_interval(pairs):
    """A 95% interval for the ratio of the two sides' totals, by resampling whole pairs."""
    random = Random(0)
    samples = (zip(*random.choices(pairs, k=len(pairs)), strict=True) for _ in range(2_000))
    low, *_, high = quantiles([sum(ours) / sum(theirs) for ours, theirs in samples], n=40)
    return low, high


def load(clients, duration):
    """Each move's seconds. Starting the next game takes time, but is not counted as a move."""
    until = perf_counter() + duration

    def keep_moving(moves):
        timings = []
        while perf_counter() < until:
            timings.append(seconds(next(moves)))
        return timings

    with ThreadPoolExecutor(len(clients)) as pool:
        return [each for timings in pool.map(keep_moving, clients) for each in timings]


def report(name, value, *, at_most=None, at_least=None, detail=""):
    met = value <= at_most if at_most else value >= at_least
    target = f"<= {at_most}" if at_most else f">= {at_least}"
    print(f"{name:<52}{value:7.2f}  {target:<8}{'met' if met else 'MISSED':<7}{detail}", flush=True)


def report_ratio(name, smaller, larger, at_most):
    detail = f"{1000 * larger:.1f} ms against {1000 * smaller:.1f} ms"
    report(name, larger / smaller, at_most=at_most, detail=detail)


def endless_moves(visitor, moves):
    """Plays game after game. Yields a call that makes the next move."""
    while True:
        game = visitor.start()
        for move in moves:
            yield lambda game=game, move=move: answered(visitor.move(game, *move))


def answered(reply):
    assert reply.status == 200, (reply.status, reply.text[:500])
