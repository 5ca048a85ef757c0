"""Works out the feats that a game stores, and fills them in for games from before trophies."""

from collections.abc import Iterator

from games.lib.write_queue import unless_busy
from games.models import Game, GameQuerySet
from games.queries.log import DamagedLog, state_of
from games.rules import State
from games.services.transactions import lock_all, queued_transaction
from games.solver.review import SeatReview, has_review, review_seat
from games.solver.trophies import Played, feats_of

_BATCH = 20  # games


def due(game: Game, state: State, review: SeatReview | None) -> int:
    """The feats that the game should have stored."""
    return _with_cost(game, state, review.cost if review else None)


def _with_cost(game: Game, state: State, cost: float | None) -> int:
    return feats_of(Played(state, cost, game.date, game.started_at))


def has_backlog() -> bool:
    return Game.objects.filter(feats=None).exists()


def fill_backlog() -> Iterator[None]:
    """Fills in every game that lacks its feats, yielding once for each."""
    while filled := _fill_some(Game.objects.all()):
        yield from [None] * filled


def fill_own(games: GameQuerySet) -> None:
    """Fills in a few of one player's older games, so that a short record need not wait its turn."""
    with unless_busy():
        _fill_some(games)


def _fill_some(games: GameQuerySet) -> int:
    batch = list(games.filter(feats=None).select_related("review").order_by("player")[:_BATCH])
    found = {game.pk: _from_log(game) for game in batch}
    if found:
        with queued_transaction():
            # A move in the meantime has stored newer feats, which stay.
            for pk in lock_all(Game.objects.filter(pk__in=found, feats=None)):
                Game.objects.filter(pk=pk).update(feats=found[pk])
    return len(found)


def _from_log(game: Game) -> int:
    try:
        state = state_of(game)
    except DamagedLog:  # left for the audit
        return 0
    if not has_review(state):
        return due(game, state, None)
    return _with_cost(game, state, (getattr(game, "review", None) or review_seat(state, 0)).cost)
