"""Whether a month's table slows down as players pile up. On SQLite."""

from datetime import UTC, datetime

from games.rules.periods import Period, Span
from tests.benchmarks.measure import answered, report, report_ratio, seconds, side_by_side
from tests.site import Site


def run(folder):
    month = Period.containing(datetime.now(UTC).date(), Span.MONTH).previous
    with Site(folder / "small") as small, Site(folder / "large") as large:
        visitors = []
        for site, size in ((small, 1_000), (large, 10_000)):
            visitors.append(site.visitor().sign_up("player"))
            code = f"from tests.benchmarks import inside; inside.month('{month}', {size}, 'player')"
            site.run("shell", "--verbosity=0", "-c", code)
            answered(visitors[-1].get("/daily/"))  # a worker's own first page loads much besides

        def views(*routes):
            return [
                lambda visitor=visitor, route=route: answered(
                    visitor.get(f"/tables/{month}/{route}")
                )
                for visitor, route in zip(visitors, routes, strict=True)
            ]

        timings = {"first view": [seconds(view) for view in views("", "")]}
        timings["later views"] = side_by_side(*views("", ""))
        timings["last page"] = side_by_side(*views("?page=20", "?page=200"))
        timings["table.json"] = side_by_side(*views("table.json", "table.json"))
    for name, pair in timings.items():
        report_ratio(f"10,000 / 1,000 in a month: {name}", *pair, at_most=3)
    slowest = max(larger for _, larger in timings.values())
    report("10,000 in a month: the slowest of those, in ms", 1000 * slowest, at_most=300)
