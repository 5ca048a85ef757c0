"""Fills in the feats of games that were stored before there were trophies."""

from collections.abc import Iterator

from games.core.columns import feats_at_cost, own_review
from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_all, queued_transaction
from games.lib.write_queue import unless_busy
from games.models import Game, GameQuerySet
from games.models.game import AWAITS_SEAT

_BATCH = 20  # games


def has_games_without_feats() -> bool:
    return Game.objects.filter(feats=None).exists()


def fill_feats() -> Iterator[None]:
    """Fills in every game that lacks its feats, yielding once for each."""
    while filled := _fill_some(Game.objects.all()):
        yield from [None] * filled


def fill_own_feats(games: GameQuerySet) -> None:
    """Fills in a few of one player's older games now, ahead of the chore."""
    if games.filter(feats=None).exists():
        with unless_busy():
            _fill_some(games)


def _fill_some(games: GameQuerySet) -> int:
    unknown = games.filter(feats=None).exclude(AWAITS_SEAT)  # those get theirs with the seat
    batch = list(unknown.select_related("review").order_by("player")[:_BATCH])
    found = {game.pk: _from_log(game) for game in batch}
    if found:
        with queued_transaction():
            # A move in the meantime has stored newer feats, which stay.
            for pk in lock_all(unknown.filter(pk__in=found)):
                Game.objects.filter(pk=pk).update(feats=found[pk])
    return len(found)


def _from_log(game: Game) -> int:
    try:
        state = state_of(game)
    except DamagedLog:  # left for the audit
        return 0
    review = getattr(game, "review", None) or own_review(game, state)
    return feats_at_cost(game, state, review.cost if review else None)
