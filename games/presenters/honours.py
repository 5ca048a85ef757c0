"""What a finished game earned: trophies, a level, and its place in a running tally."""

from datetime import datetime
from typing import NamedTuple

from games.models import Game
from games.queries.rivals import table_wins
from games.rules import Status
from games.rules.modes import as_shown
from games.solver.skill import Level
from games.solver.trophies import Trophy
from games.stats.skill import level_reached_with
from games.stats.trophies import owners_shelf


class Honours(NamedTuple):
    trophies: tuple[Trophy, ...] = ()
    level: Level | None = None  # only while it is news
    tally: tuple[tuple[str, int], ...] = ()  # each seat's wins, from the second game on
    draws: int = 0


def honours(game: Game, now: datetime, *, just_ended: bool) -> Honours:
    if game.status(now) is not Status.FINISHED:
        return Honours()
    own = owners_shelf(game, now)
    winners = table_wins(game) if game.names else []
    tally = [(name, winners.count(seat)) for seat, name in enumerate(as_shown(game.names))]
    return Honours(
        tuple(own.won_in(game)) if own.is_whole else (),  # else an older game may have them
        level_reached_with(game) if just_ended else None,
        tuple(sorted(tally, key=lambda each: -each[1])) if len(winners) > 1 else (),
        winners.count(None),
    )
