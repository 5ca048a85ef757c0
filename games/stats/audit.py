"""Checks each stored subtotal against the games that it covers."""

import json
from collections.abc import Iterator

from django.utils import timezone

from games.core.audit import Fault
from games.core.deleting import forget_subtotals
from games.core.transactions import lock_all, queued_transaction
from games.lib import time
from games.models import GameQuerySet, Player, Subtotal
from games.stats.sums import Sums, is_outdated, subtotals_of

_CHECKED = ("last_start", "last_id", "last_end", "open_games")


def audit_subtotals(games: GameQuerySet | None, repair: bool) -> Iterator[Fault]:
    """Checks the subtotals of these games' players, or else all of them."""
    rows = Subtotal.objects.order_by("player", "zone", "games")
    if games is not None:
        rows = rows.filter(player__in=games.values("player"))
    for player_id, zone, count in list(rows.values_list("player", "zone", "games")):
        with timezone.override(zone):
            if not _is_wrong(player_id, count):
                continue
            with queued_transaction():  # confirmed under lock, since they may be playing now
                lock_all(Player.objects.filter(pk=player_id))
                is_wrong = _is_wrong(player_id, count)
                if is_wrong and repair:
                    forget_subtotals(player_id)
        if is_wrong:
            sentence = f"the subtotal of {count:,} games differs from those games."
            yield Fault(f"Player {player_id}", sentence, repair)


def _is_wrong(player_id: int, count: int) -> bool:
    """Whether the subtotal differs from the one before it, with the games between them added."""
    now, rows = time.now(), subtotals_of(player_id)
    stored, base = rows.filter(games=count).first(), rows.filter(games__lt=count).first()
    if stored is None or is_outdated(stored, now):  # no page reads it
        return False
    try:
        right = Sums.after(player_id, base, now).subtotal(count - (base.games if base else 0))
    except (LookupError, TypeError, ValueError):  # games are missing, or the base is unreadable
        return True
    differs = any(getattr(stored, name) != getattr(right, name) for name in _CHECKED)
    return differs or stored.sums != json.loads(json.dumps(right.sums))
