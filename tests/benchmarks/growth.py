"""Whether pages and moves slow down as games pile up. On SQLite."""

from datetime import UTC, datetime, timedelta
from functools import partial

from tests.benchmarks.measure import (
    answered,
    endless_moves,
    report,
    report_ratio,
    seconds,
    side_by_side,
)
from tests.site import Site
from tests.visitor import whole_game


def inside(site, call):
    """Runs a function of tests.benchmarks.inside in the site's own process, on its data."""
    code = f"from tests.benchmarks import inside; print(inside.{call})"
    return site.run("shell", "--verbosity=0", "-c", code).stdout.strip()


def pages(folder):
    with Site(folder) as site:
        few, many = (site.visitor().sign_up(name) for name in ("few", "many"))
        inside(site, "history('few', 1_000), inside.history('many', 10_000)")

        def compare(name, smaller, larger, at_most=3):
            timings = side_by_side(
                lambda: answered(few.get(smaller)), lambda: answered(many.get(larger))
            )
            report_ratio(name, *timings, at_most=at_most)

        for page in (
            "/",
            "/history/",
            "/history/?status=finished&sort=highest",
        ):
            compare(f"10,000 / 1,000 games: {page[:28]}", page, page)
        for kind in ("csv", "json"):
            peaks = [
                float(inside(site, f"export_peak({name!r}, {kind!r})")) for name in ("few", "many")
            ]
            detail = f"{peaks[1]:.1f} MB against {peaks[0]:.1f} MB"
            name = f"10,000 / 1,000 games: {kind} export's peak memory"
            report(name, peaks[1] / peaks[0], at_most=1.5, detail=detail)

        # Closed days, whose page also sums up the field; one in each month, to list each alone.
        days = [datetime.now(UTC).date() - timedelta(days=age) for age in (45, 3)]
        ids = [
            inside(site, f"day('{day}', {size})")
            for day, size in zip(days, (1_000, 10_000), strict=True)
        ]
        site.run("shell", "-c", "User.objects.filter(id__lte=2).update(is_staff=1, is_superuser=1)")
        admin = "/admin/games/dailyboard/"
        for name, addresses in {
            "board": [f"/daily/{day}/" for day in days],
            "board.json": [f"/daily/{day}/board.json" for day in days],
            "admin's list of days": [
                f"{admin}?date__year={d.year}&date__month={d.month}" for d in days
            ],
            "admin's day": [f"{admin}{pk}/change/" for pk in ids],
            "admin's day, by cost": [f"{admin}{pk}/change/?sort=-cost" for pk in ids],
        }.items():
            compare(f"10,000 / 1,000 entrants: {name}", *addresses)


def sums(folder):
    """The three pages that add up all of a player's games, against a move and as games grow."""
    with Site(folder) as site:
        moves = endless_moves(site.visitor().sign_up("player"), whole_game())
        few, many = (site.visitor().sign_up(name) for name in ("few", "many"))
        pages = {}
        for visitor, name, size in ((few, "few", 1_000), (many, "many", 10_000)):
            results = inside(site, f"shared_games({name!r}, {size})").split()
            paths = ["/stats/", "/stats/?mode=party_classic", *results]
            pages[name] = [partial(_read, visitor, path) for path in paths]
        print(f"The first page after 10,000 games arrive: {seconds(pages['many'][0]):.2f} s")
        names = ("The overview", "A mode's page", "The latest shared result", "An older one")
        for name, smaller, larger in zip(names, *pages.values(), strict=True):
            timings = side_by_side(lambda: next(moves)(), larger)
            report_ratio(f"{name} / a move", *timings, at_most=10)
            report_ratio("  10,000 / 1,000 games", *side_by_side(smaller, larger), at_most=1.2)


def _read(visitor, path):
    answered(visitor.get(path))


def stored(folder):
    with Site(folder / "small") as small, Site(folder / "large") as large:
        players = []
        for site, games in ((small, 10_000), (large, 100_000)):
            visitor = site.visitor().sign_up("player")
            inside(site, f"history('player', {games})")
            moves = endless_moves(visitor, whole_game())
            players.append(lambda moves=moves: next(moves)())
        timings = side_by_side(*players, rounds=1_000)
    report_ratio("A move with 100,000 / 10,000 games stored", *timings, at_most=1.2)
