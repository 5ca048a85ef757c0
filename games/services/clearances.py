"""Takes a flag out of the reviewers' queue, and puts it back. No board is changed."""

from games.core.transactions import lock_first, queued_transaction
from games.lib import time
from games.models import Clearance, Game, Player, User
from games.queries import queue
from games.rules import Refusal
from games.services import evidence


class OwnFlag(Refusal):
    sentence = "That flag is your own, so another reviewer must clear it."


@queued_transaction()
def clear_game(game: Game, by: User) -> bool:
    """Clears a game's flag. Returns False if it was not in the queue."""
    _lock_anothers(game.player_id, by)
    if not queue.flagged_games().filter(pk=game.pk, player_id=game.player_id).exists():
        return False
    _record(game.player_id, game, by)
    return True


@queued_transaction()
def clear_player(player: Player, by: User) -> bool:
    """Clears a player's flag, and not their games'. Returns False if it was not in the queue."""
    _lock_anothers(player.pk, by)
    if not queue.flagged_players().filter(player=player).exists():
        return False
    _record(player.pk, None, by)
    evidence.refresh_player(player.pk)
    return True


@queued_transaction()
def undo(clearance: Clearance, by: User) -> bool:
    lock_first(Player.objects.filter(pk=clearance.player_id))
    in_force = Clearance.objects.in_force().filter(pk=clearance.pk)
    undone = in_force.update(undone_by=by.username, undone_at=time.now())
    evidence.refresh_player(clearance.player_id)
    return bool(undone)


def _lock_anothers(player_id: int, reviewer: User) -> None:
    player = lock_first(Player.objects.filter(pk=player_id))
    if player and player.user_id == reviewer.pk:
        raise OwnFlag


def _record(player_id: int, game: Game | None, by: User) -> None:
    Clearance.objects.create(
        player_id=player_id, game=game, made_by=by.username, made_at=time.now()
    )
