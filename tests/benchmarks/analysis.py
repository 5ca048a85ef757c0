"""An analysis beside a move, in turns, over HTTP against the real server."""

from random import Random
from statistics import median
from urllib.parse import urlencode

from games.rules import CLASSIC
from tests.benchmarks.measure import answered, endless_moves, report_ratio, seconds
from tests.site import Site
from tests.visitor import whole_game

ROUNDS = 300


def _any_round(random):
    """Another card each time, so that no cache has it."""
    keys = [category.key for category in CLASSIC.categories]
    return {
        "dice": "".join(random.choices("123456", k=5)),
        "rolls_left": random.choice((1, 2)),
        "open": random.sample(keys, random.randint(1, len(keys))),
    }


def _most_options(random):
    return {"dice": "".join(random.sample("123456", 5)), "rolls_left": 2}


def run(folder):
    with Site(folder / "site", YACHT_GAMES_PER_HOUR="1000000") as site:
        moves = endless_moves(site.visitor().sign_up("player"), whole_game())
        reader, random = site.visitor().sign_up("reader"), Random(0)
        reader.move(reader.start("traditional"), "roll/", {"step": 0})  # a table to be checked

        def analysis(path, fields):
            address = f"{path}?{urlencode(fields, doseq=True)}"
            return seconds(lambda: answered(reader.get(address)))

        for name, path, position in (
            ("page", "/analyse/", _any_round),
            ("longest page", "/analyse/", _most_options),
            ("JSON", "/analyse.json", _any_round),
        ):
            pairs = [
                (seconds(next(moves)), analysis(path, position(random))) for _ in range(ROUNDS)
            ]
            report_ratio(f"Analysis: {name} / a move", *map(median, zip(*pairs, strict=True)), 3)
