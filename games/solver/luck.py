"""Says how lucky a game was, against all the games that best play could have.

Working out best play's scores takes seconds, so they are kept in a file that a test checks. After a
change to a card, `python -m games.solver.luck` writes it again.
"""

import json
from bisect import bisect_right
from functools import cache
from itertools import accumulate
from math import ceil
from pathlib import Path

from games.rules import CARDS, Card
from games.solver.averages import score_chances

_FILE = Path(__file__).with_name("best_play_scores.json")
_BAND_EDGES = (0.1, 0.3, 0.7, 0.9)


def luck_share(card: Card, score: int, cost: float) -> float:
    """The chance that best play ends below what this game's dice were worth: its score and cost."""
    below = _chances_below()[card.key]
    return below[min(ceil(score + cost - 1e-9), len(below) - 1)]


def luck_band(share: float) -> int:
    """Cuts a luck share into five, from 0 for the worst dice to 4 for the best."""
    return bisect_right(_BAND_EDGES, share)


@cache
def _chances_below() -> dict[str, list[float]]:
    return dict(json.loads(_FILE.read_text()))


def _worked_out() -> dict[str, list[float]]:
    """For each card, the chance that best play ends below each score from 0."""
    return {
        key: [round(chance, 7) for chance in accumulate(score_chances(card).tolist(), initial=0.0)]
        for key, card in CARDS.items()
    }


if __name__ == "__main__":
    _FILE.write_text(json.dumps(_worked_out()) + "\n")
