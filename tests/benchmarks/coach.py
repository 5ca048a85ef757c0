"""Whether habits name what simulated players really do, and whether Improve stays quick."""

from tests.benchmarks.growth import inside
from tests.benchmarks.measure import answered, report, report_ratio, seconds, side_by_side
from tests.planted import PLANTED, first_habit
from tests.site import Site
from tests.typical import CARDS, TYPICAL, share_of_last_resorts, typical_costs

PLAYERS = 20  # for each habit and card
TYPICAL_GAMES = 300


def habits(folder):
    for habit in PLANTED:
        named = {
            card: sum(
                first_habit(PLANTED[habit], card, f"{habit}-{n}") == habit for n in range(PLAYERS)
            )
            for card in CARDS
        }
        detail = ", ".join(f"{count} of {PLAYERS} on {card}" for card, count in named.items())
        report(f"Named first: {habit}", min(named.values()) / PLAYERS, at_least=0.9, detail=detail)
    for name in TYPICAL:
        for card in CARDS:
            costs = typical_costs(name, card, TYPICAL_GAMES)
            total, first = sum(costly.cost for costly in costs), costs[0]
            detail = f"loses {total:.1f} a game, {first.cost:.1f} by {first.habit.key}"
            share = share_of_last_resorts(costs)
            report(f"Last resort's share: {name}, {card}", share, at_most=0.2, detail=detail)


def improve(folder):
    with Site(folder) as site:
        few, many = (site.visitor().sign_up(name) for name in ("few", "many"))
        inside(site, "history('few', 1_000), inside.history('many', 10_000)")
        visits = [lambda each=each: answered(each.get("/improve/")) for each in (few, many)]
        for each in (few, many):  # so that neither first visit pays for loading templates
            answered(each.get("/practice/sets/"))
        first = [seconds(visit) for visit in visits]
        report_ratio("10,000 / 1,000 games: Improve, first visit", *first, at_most=2)
        report_ratio("10,000 / 1,000 games: Improve", *side_by_side(*visits), at_most=2)
