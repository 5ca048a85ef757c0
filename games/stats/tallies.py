"""Who has won how often, for each set of names that has shared a device."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from games.lib.names import folded
from games.models import GameQuerySet


class Tally(NamedTuple):
    played: int
    wins: dict[str, int]  # by folded name
    draws: int


def key_of(names: Sequence[str]) -> str:
    """The same for the same names, in any order or case."""
    return json.dumps(sorted(map(folded, names)))


def add_tallies(so_far: Mapping[str, Any], games: GameQuerySet) -> dict[str, Tally]:
    """Adds the finished shared games. Joint winners each get a win, unless all seats are level."""
    tallies = {key: Tally(*each) for key, each in so_far.items()}
    rows: Iterable[Any] = games.filter(winners__isnull=False).values_list("names", "winners")
    for names, winners in rows:
        key, is_draw = key_of(names), winners.bit_count() == len(names)
        played, wins, draws = tallies.get(key) or (0, dict.fromkeys(map(folded, names), 0), 0)
        won = [folded(name) for seat, name in enumerate(names) if winners >> seat & 1]
        wins = {name: count + (name in won and not is_draw) for name, count in wins.items()}
        tallies[key] = Tally(played + 1, wins, draws + is_draw)
    return tallies
