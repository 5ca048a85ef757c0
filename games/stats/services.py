"""Stores what the figures are read from: subtotals, and the feats of older games."""

from collections.abc import Iterator
from datetime import datetime

from games.core.columns import feats_at_cost, own_review
from games.core.deleting import forget_subtotals
from games.core.log import DamagedLog, state_of
from games.core.transactions import lock_all, queued_transaction
from games.lib import time
from games.lib.write_queue import unless_busy
from games.models import Game, GameQuerySet, Identity, Player, Subtotal
from games.models.game import AWAITS_SEAT
from games.stats.sums import Sums, subtotals_of

# Each is a number of games.
_BATCH = 20
LEFT_OUT = 10  # of a new subtotal: the latest are the likeliest to change
DUE_AFTER = 30  # more than those, since the last subtotal
KEPT_EVERY = 500  # for an older game's result to start from, and the most that one step adds


def add_up(who: Identity, now: datetime) -> Sums:
    """Returns the player's sums, first storing any subtotal that is due."""
    player_id = Player.objects.filter(**who.lookup()).values_list("pk", flat=True).first()
    sums = Sums.of(player_id, now)
    if player_id is None or not _is_due(sums):
        return sums
    with unless_busy():
        while _store_subtotal(player_id):
            pass
    return Sums.of(player_id, now)


def _is_due(sums: Sums) -> bool:
    return sums.rest[LEFT_OUT + DUE_AFTER - 1 :].exists()


@queued_transaction()
def _store_subtotal(player_id: int) -> bool:
    """Stores the next subtotal, and returns False if none was due."""
    exists = lock_all(Player.objects.filter(pk=player_id, deleted_at=None))
    sums = Sums.of(player_id, time.now())
    if not (exists and _is_due(sums)):
        return False
    kept, added = divmod(sums.base.games if sums.base else 0, KEPT_EVERY)
    made = sums.subtotal(sums.rest[LEFT_OUT : LEFT_OUT + KEPT_EVERY - added].count())
    subtotals_of(player_id).filter(games__gt=kept * KEPT_EVERY).delete()
    # One other zone stays, so that two devices do not undo each other's work.
    others = Subtotal.objects.filter(player=player_id).exclude(zone=made.zone)
    others.exclude(zone__in=others.order_by("-pk").values("zone")[:1]).delete()
    made.save()
    return True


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
            owners = lock_all(Player.objects.filter(pk__in={game.player_id for game in batch}))
            for player_id in owners:
                forget_subtotals(player_id)
            # A move in the meantime has stored newer feats, which stay.
            for pk in lock_all(unknown.filter(pk__in=found, player__in=owners)):
                Game.objects.filter(pk=pk).update(feats=found[pk])
    return len(found)


def _from_log(game: Game) -> int:
    try:
        state = state_of(game)
    except DamagedLog:  # left for the audit
        return 0
    review = getattr(game, "review", None) or own_review(game, state)
    return feats_at_cost(game, state, review.cost if review else None)
