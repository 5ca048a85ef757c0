from random import Random
from statistics import mean

from games.rules import CLASSIC, TRADITIONAL
from games.solver import prepare_values
from games.solver.drills import fresh_scene
from games.solver.habits import HABITS
from tests.benchmarks.measure import report, seconds

POSITIONS = 20  # for each habit and card


def _milliseconds(card, habit, random):
    return 1000 * mean(seconds(lambda: fresh_scene(card, habit, random)) for _ in range(POSITIONS))


def run(folder):
    prepare_values()
    random = Random(0)
    for habit in HABITS:
        slower = max(_milliseconds(card, habit, random) for card in (CLASSIC, TRADITIONAL))
        report(f"Practice: ms for a fresh position, {habit}", slower, at_most=100)
