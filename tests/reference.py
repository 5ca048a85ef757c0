import json
import re
from pathlib import Path

from games.rules import CLASSIC, TRADITIONAL, Action, Kind
from tests.strategies import ROLL, score

REFERENCE = json.loads(Path(__file__).with_suffix(".json").read_text())
CARDS = {"traditional": TRADITIONAL, "classic": CLASSIC}


def line_of(game):
    """Chooses as one of the reference's `foresight` games did."""

    def choose(state):
        turn = game["turns"][len(state.turns)]
        rerolls = [tuple(map(int, held)) for held in re.findall(r"\[(\d*)\]", turn)]
        actions = [ROLL, *(Action(Kind.ROLL, held=held) for held in rerolls)]
        return [*actions, score(turn.split()[-1])][len(state.rolls)]

    return choose
