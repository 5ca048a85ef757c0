from itertools import count
from random import Random

from games.solver import prepare_values
from games.solver.review import review_seat
from tests import strategies
from tests.benchmarks.measure import endless_moves, report, report_ratio, seconds, side_by_side
from tests.site import Site
from tests.visitor import whole_game

GAMES = 200


def run(folder):
    report("Solver: seconds for both tables", seconds(prepare_values), at_most=1)
    # A new game each time, so that no review finds its turns already worked out.
    states = (
        strategies.whole_game("classic", str(n), strategies.at_random(Random(n))) for n in count()
    )
    games = [next(states) for _ in range(GAMES + 1)]
    with Site(folder) as site:
        moves = endless_moves(site.visitor().sign_up("player"), whole_game())
        timings = side_by_side(lambda: next(moves)(), lambda: review_seat(games.pop(), 0), GAMES)
    report_ratio("Solver: one game's review / one move request", *timings, at_most=5)
