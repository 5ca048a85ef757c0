"""How often evidence of foresight flags each kind of player, and what it costs the site."""

from datetime import UTC, datetime

from tests import simulation
from tests.benchmarks.measure import answered, report, report_ratio, side_by_side
from tests.site import Site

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


def _inside(site, call):
    code = f"from tests.benchmarks import inside_evidence; print(inside_evidence.{call})"
    return site.run("shell", "--verbosity=0", "-c", code).stdout
