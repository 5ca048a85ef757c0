"""Making, joining and leaving a club. Doing any of them again changes nothing."""

from games.core import deleting
from games.core.transactions import lock_first, lock_player, queued_transaction
from games.lib import time
from games.lib.names import folded
from games.models import Club, Identity, Membership, Player
from games.models.clubs import CLUBS_EACH, MEMBERS_EACH
from games.rules import Refusal
from games.services import succession


class TooManyClubs(Refusal):
    sentence = f"You are in {CLUBS_EACH} clubs, which is the limit. Leave one first."


class ClubFull(Refusal):
    sentence = f"This club has {MEMBERS_EACH} members, which is the limit."


class DeadInvite(Refusal):
    sentence = "This invite link does not work. It may have been renewed: ask a member for theirs."


def lock(club: Club) -> Club | None:
    """Locks the club until the transaction ends, and returns it as it is now, or None.

    Lock any player first.
    """
    return lock_first(Club.objects.filter(pk=club.pk))


def hosted_namesake(player: Player, name: str) -> Club | None:
    hosted = Club.objects.filter(memberships__player=player, memberships__is_host=True)
    return next((club for club in hosted if folded(club.name) == folded(name)), None)


@queued_transaction()
def make(who: Identity, name: str) -> tuple[Club, bool]:
    """Returns the club, and whether this call created it.

    If the player already hosts a club of that name, it returns that one.
    """
    player, now = lock_player(who), time.now()
    if namesake := hosted_namesake(player, name):
        return namesake, False
    _check_may_join_another(player)
    club = Club.objects.create(name=name, created_at=now)
    Membership.objects.create(club=club, player=player, joined_at=now, is_host=True)
    return club, True


@queued_transaction()
def join(who: Identity, invite: str) -> Club:
    player = lock_player(who)
    club = lock_first(Club.objects.filter(invite=invite))
    if club is None:
        raise DeadInvite
    if not club.memberships.filter(player=player).exists():
        if club.memberships.count() >= MEMBERS_EACH:
            raise ClubFull
        _check_may_join_another(player)
        Membership.objects.create(club=club, player=player, joined_at=time.now())
    return club


def _check_may_join_another(player: Player) -> None:
    if player.memberships.count() >= CLUBS_EACH:
        raise TooManyClubs


@queued_transaction()
def leave(who: Identity, club: Club) -> None:
    if locked := lock(club):
        locked.memberships.filter(**who.lookup("player__")).delete()
        succession.settle(locked)


@queued_transaction()
def delete(club: Club) -> None:
    """Deletes the club and its challenges. Their games stay with their players."""
    if locked := lock(club):
        deleting.delete_club(locked)
