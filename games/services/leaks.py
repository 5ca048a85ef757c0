"""Files a game's costs under habits when Improve first needs them, so that no move pays for it."""

from contextlib import suppress
from threading import Lock

from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_all, queued_transaction
from games.lib.write_queue import unless_busy
from games.models import Game, GameQuerySet, Player, Review
from games.queries.leaks import recent_games
from games.solver.habits import costs_by_habit
from games.solver.review import review_seat

# So that moves share the GIL with one such request at most, and a second tab finds the work done.
_filing = Lock()


def file_recent(games: GameQuerySet) -> list[Game]:
    """Returns the player's recent games, first filing their costs by habit where needed.

    A game whose log is damaged stays unfiled.
    """
    recent = recent_games(games)
    if not _unfiled(recent):
        return recent
    with _filing:
        recent, filed = recent_games(games), []
        for game in _unfiled(recent):
            with suppress(DamagedLog):
                game.review.habit_costs = costs_by_habit(review_seat(state_of(game), 0))
                filed.append(game.review)
        if filed:
            with unless_busy(), queued_transaction():
                lock_all(Player.objects.filter(pk__in={game.player_id for game in recent}))
                Review.objects.bulk_update(filed, ["habit_costs"])
    return recent


def _unfiled(games: list[Game]) -> list[Game]:
    return [game for game in games if game.review.habit_costs is None]
