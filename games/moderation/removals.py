"""Takes results and players off the leaderboards, and puts them back. No game is changed."""

from enum import StrEnum

from games.core.ranking import why_unranked
from games.core.transactions import lock_again, lock_owner, queued_transaction
from games.daily.services import refresh_standing, refresh_visibility
from games.lib import time
from games.models import Game, Player, Removal, User
from games.moderation import services
from games.moderation.rights import why_no_undo, why_not, why_not_by
from games.rules import daily


class Unremovable(StrEnum):
    NOT_A_DAILY = "This game is on no leaderboard: it is not a Daily."
    REMOVED = "This result is off the leaderboards already."
    PLAYING = "This game is on no leaderboard: it has not been finished."
    ABANDONED = "This game is on no leaderboard: it was abandoned."
    LATE = "This game is on no leaderboard: it was imported, or came too late for its day."
    GUEST = "This game is on no leaderboard: its day closed while the player was a guest."


def why_unremovable(game: Game) -> Unremovable | None:
    """Why an admin cannot remove this result, if they cannot.

    An unlisted player's result can be removed for as long as it could come to show.
    """
    removed = Removal.objects.in_force().filter(game=game).exists()
    if because := why_unranked(game, removed=removed):
        return Unremovable[because.name]
    assert game.date is not None
    if game.player.user_id is None and daily.is_closed(game.date, time.now()):
        return Unremovable.GUEST
    return None


@queued_transaction()
def remove_result(game: Game, by: User, reason: str) -> bool:
    """Takes a result off the leaderboards. Returns False if that is not allowed."""
    owner = lock_owner(game)
    game = Game.objects.get(pk=game.pk)  # again, now that it cannot change
    if why_unremovable(game) or why_not_by(by, game.player):
        return False
    return _remove(owner, game, by, reason)


@queued_transaction()
def hide_player(player: Player, by: User, reason: str) -> bool:
    """Hides a player from every leaderboard. Returns False if that is done, or cannot be."""
    if player.user_id is None or why_not(by, player.user):
        return False
    lock_again(player)
    return _remove(player.pk, None, by, reason)


@queued_transaction()
def undo(removal: Removal, by: User, reason: str) -> bool:
    """Undoes a removal. Returns False if it is undone already, or concerns this reviewer."""
    if why_no_undo(removal, by):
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
        services.refresh_player_evidence(player_id)
    else:
        refresh_visibility(player_id)
