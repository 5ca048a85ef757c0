"""Fills in the feats of games that were stored before there were trophies."""

from collections.abc import Iterator

from games.core.columns import feats_at_cost, feats_for
from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_all, queued_transaction
from games.lib.write_queue import unless_busy
from games.models import Game, GameQuerySet
from games.solver.review import has_review, review_seat

_BATCH = 20  # games


def has_games_without_feats() -> bool:
    return Game.objects.filter(feats=None).exists()


def fill_feats() -> Iterator[None]:
    """Fills in every game that lacks its feats, yielding once for each."""
    while filled := _fill_some(Game.objects.all()):
        yield from [None] * filled


def fill_own_feats(games: GameQuerySet) -> None:
    """Fills in a few of one player's older games now, ahead of the chore."""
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
        return feats_for(game, state, None)
    return feats_at_cost(game, state, (getattr(game, "review", None) or review_seat(state, 0)).cost)
