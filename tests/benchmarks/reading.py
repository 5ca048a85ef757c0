"""Each page's time against a move's, on the large site."""

from functools import partial

from tests.benchmarks.large import is_chosen, large_site
from tests.benchmarks.measure import answered, endless_moves, report_ratio, side_by_side
from tests.visitor import whole_game

ROUNDS, AT_MOST = 9, 20
FIRST_VISITS = "/improve/ first visits"


def run(folder):
    with large_site(folder) as large:
        moves = endless_moves(large.site.visitor().sign_up("player"), whole_game())

        def compare(name, read):
            timings = side_by_side(lambda: next(moves)(), read, ROUNDS)
            report_ratio(name, *timings, at_most=AT_MOST)

        print("A page's median time / a move's. Downloads are left out, being limited in number.")
        for visit, is_download in large.pages():
            if not is_download:
                compare(visit.name, partial(read_page, large.visitor(visit.reader), visit.path))
        if is_chosen(FIRST_VISITS):
            compare(
                FIRST_VISITS, partial(visit_improve, large.visitor("stranger"), large.newcomers)
            )


def read_page(visitor, path):
    reply = visitor.get(path)
    assert reply.status < 400, (path, reply.status)


def visit_improve(visitor, newcomers):
    visitor.cookies = newcomers.pop()
    answered(visitor.get("/improve/"))
