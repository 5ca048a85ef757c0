"""Takes results and players off the boards, and puts them back. No game is changed."""

from games.core.transactions import lock_again, lock_owner, queued_transaction
from games.daily.services import refresh_standing, refresh_visibility
from games.lib import time
from games.models import Game, Player, Removal, User
from games.policies import removing
from games.queries import queue
from games.services import evidence


def why_not_by(reviewer: User, player: Player) -> removing.NotBy | None:
    """Why this reviewer may not take the player, or a result of theirs, off the boards."""
    is_own_flag = player.user_id == reviewer.pk and queue.has_flags(player.pk)
    return removing.NotBy.OWN_FLAG if is_own_flag else None


def why_unremovable(game: Game) -> removing.Unremovable | None:
    removed = Removal.objects.in_force().filter(game=game).exists()
    return removing.why_unremovable(game, time.now(), removed=removed)


@queued_transaction()
def remove_result(game: Game, by: User, reason: str) -> bool:
    """Takes a result off the boards. Returns False if either `why_` above gives a reason."""
    owner = lock_owner(game)
    game = Game.objects.get(pk=game.pk)  # again, now that it cannot change
    if why_unremovable(game) or why_not_by(by, game.player):
        return False
    return _remove(owner, game, by, reason)


@queued_transaction()
def hide_player(player: Player, by: User, reason: str) -> bool:
    """Hides a player from every board. Returns False if that is done, or cannot be."""
    if player.user_id is None or why_not_by(by, player):
        return False
    lock_again(player)
    return _remove(player.pk, None, by, reason)


@queued_transaction()
def undo(removal: Removal, by: User, reason: str) -> bool:
    """Undoes a removal. Returns False if it is undone already, or concerns this reviewer."""
    if removing.why_no_undo(removal, by):
        return False
    lock_again(removal.player)
    undone = (
        Removal.objects.in_force()
        .filter(pk=removal.pk)
        .update(undone_by=by.username, undone_at=time.now(), undo_reason=reason)
    )
    _refresh(removal.player_id, removal.game)
    return bool(undone)


def _remove(player_id: int, game: Game | None, by: User, reason: str) -> bool:
    _, created = Removal.objects.in_force().get_or_create(
        player_id=player_id,
        game=game,
        defaults={"reason": reason, "made_by": by.username, "made_at": time.now()},
    )
    _refresh(player_id, game)
    return created


def _refresh(player_id: int, game: Game | None) -> None:
    if game and game.date:
        refresh_standing(player_id, game.date)
        evidence.refresh_player(player_id)
    else:
        refresh_visibility(player_id)
