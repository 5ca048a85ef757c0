from statistics import median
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


def report(name, value, *, at_most=None, at_least=None, detail=""):
    met = value <= at_most if at_most else value >= at_least
    target = f"<= {at_most}" if at_most else f">= {at_least}"
    print(f"{name:<52}{value:7.2f}  {target:<7}{'met' if met else 'MISSED':<7}{detail}", flush=True)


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
