"""How often evidence of foresight flags each kind of player, and what it costs the site."""

from datetime import UTC, datetime
from statistics import fmean

from games.solver.foresight import FLAWLESS_COST, QUICK_COST, QUICK_SECONDS
from tests import simulation
from tests.benchmarks.measure import answered, endless_moves, report, report_ratio, side_by_side
from tests.site import Site
from tests.visitor import whole_game

TAPS_A_SECOND = 3  # assumed of the quickest person, and not measured
DISHONEST = {
    "the perfect line": simulation.perfect,
    "looks ahead on every turn": simulation.looking_ahead(13),
    "looks ahead on 6 turns": simulation.looking_ahead(6),
    "looks ahead on 2 turns": simulation.looking_ahead(2),
    "repeats the best of 3 honest games": simulation.best_of_three,
}


def run(folder):
    for name, play in simulation.HONEST.items():
        rates = simulation.simulate(play, players=40, days=30)
        detail = f"average score {rates.score:.0f}"
        report(f"Honest, {name}: % of 1,200 games", 100 * rates.games, at_most=1, detail=detail)
        report(f"Honest, {name}: % of 40 players", 100 * rates.players, at_most=1)
    for name, play in DISHONEST.items():
        rates = simulation.simulate(play, players=20, days=10)
        print(
            f"{name.capitalize():<36}{rates.games:.1%} of 200 games, {rates.players:.0%} of "
            f"20 players within 10 days, average score {rates.score:.0f}",
            flush=True,
        )


def solvers(folder):
    """Tries limits on what choices lose, for players ever closer to a solver."""
    for skill in (0.8, 0.9, 0.95, 0.98, 0.99, 1):
        costs, taps = simulation.costs_and_taps(simulation.honest(skill), games=1_200)
        shares = {n: simulation.flawless_share(costs, n) for n in (5, FLAWLESS_COST, 20, 40)}
        print(
            f"{skill:.0%} best: loses {fmean(costs):.1f} a game, and at most {QUICK_COST} in "
            f"{fmean(cost <= QUICK_COST for cost in costs):.0%}. Of 40 players, flagged by limit:",
            ", ".join(f"{limit}: {40 * share:.0f}" for limit, share in shares.items()),
        )
        name = f"{skill:.0%} best: seconds for the fewest taps, at {TAPS_A_SECOND} a second"
        report(name, min(taps) / TAPS_A_SECOND, at_least=QUICK_SECONDS, detail=f"{min(taps)} taps")
        if skill <= 0.9:
            name = f"{skill:.0%} best: % of 40 players flagged as flawless"
            report(name, 100 * shares[FLAWLESS_COST], at_most=1)


def speed(folder):
    with Site(folder / "small") as small, Site(folder / "large") as large:
        without, weighed = map(float, _inside(small, "last_move()").split())
        detail = f"{1000 * weighed:.1f} ms against {1000 * without:.1f} ms"
        name = "Evidence: ms added to a Daily's last move"
        report(name, 1000 * (weighed - without), at_most=50, detail=detail)

        views = []
        for site, size in ((small, 1_000), (large, 10_000)):
            reviewer = site.visitor().sign_up("reviewer")
            _inside(site, f"crowd('{datetime.now(UTC).date()}', {size})")
            assert "Needs a look: " in reviewer.get("/admin/").text
            views.append(lambda reviewer=reviewer: answered(reviewer.get("/admin/")))
        report_ratio("10,000 / 1,000 players: the admin's queue", *side_by_side(*views), at_most=3)
        moves = endless_moves(large.visitor().sign_up("player"), whole_game())
        timings = side_by_side(lambda: next(moves)(), views[-1])
        report_ratio("10,000 accounts: the admin's first page / a move", *timings, at_most=20)


def _inside(site, call):
    code = f"from tests.benchmarks import inside_evidence; print(inside_evidence.{call})"
    return site.run("shell", "--verbosity=0", "-c", code).stdout
