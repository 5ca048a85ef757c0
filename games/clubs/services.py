"""Making, joining and leaving a club, and its host's tools. Doing any again changes nothing."""

from collections.abc import Collection, Iterator
from datetime import date

from django.db.models import Q, QuerySet

from games.clubs.queries import member_named, next_host
from games.core import counting, deleting
from games.core.membership import is_host
from games.core.transactions import (
    lock_again,
    lock_all,
    lock_first,
    lock_player,
    queued_transaction,
)
from games.daily.leaderboards import has_result
from games.lib import time
from games.lib.names import folded
from games.models import Club, Game, Identity, Membership, Player, SetAside, User
from games.models.clubs import CLUBS_EACH, MEMBERS_EACH, new_invite
from games.models.player import check_name
from games.moderation import new_names
from games.rules import Refusal, daily


class TooManyClubs(Refusal):
    sentence = f"You’re in {CLUBS_EACH} clubs, which is the limit. Leave one first."


class ClubFull(Refusal):
    sentence = f"This club is full, with {MEMBERS_EACH} members."


class DeadInvite(Refusal):
    sentence = (
        "This invite link doesn’t work. It may have changed, so ask a member for the new one."
    )


def _lock(club: Club) -> Club | None:
    """Locks the club until the transaction ends, and returns it as it is now, or None.

    Lock any player first.
    """
    return lock_first(Club.objects.filter(pk=club.pk))


def _hosted_namesake(player: Player, name: str) -> Club | None:
    hosted = Club.objects.filter(memberships__player=player, memberships__is_host=True)
    return next((club for club in hosted if folded(club.name) == folded(name)), None)


@queued_transaction()
def make(who: Identity, name: str) -> tuple[Club, bool]:
    """Returns the club, and whether this call created it.

    If the player already hosts a club of that name, it returns that one.
    """
    player, now = lock_player(who), time.now()
    if namesake := _hosted_namesake(player, name):
        return namesake, False
    _check_may_join_another(player)
    check_name(name, for_staff=bool(player.user and player.user.is_staff))
    club = Club.objects.create(name=name, created_at=now)
    new_names.note(club)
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
        entries = Game.objects.filter(
            counting.first_attempts(), player=player, challenge__club=club
        )
        still_open = entries.filter(unlisted=True, sealed_until__gt=time.now())
        Game.objects.filter(pk__in=lock_all(still_open)).update(unlisted=False)
    return club


def _check_may_join_another(player: Player) -> None:
    if player.memberships.count() >= CLUBS_EACH:
        raise TooManyClubs


@queued_transaction()
def leave(who: Identity, club: Club) -> None:
    if not (locked := _lock(club)):
        return
    own = Q(**who.lookup("player__"))
    if locked.memberships.exclude(own).exists():
        deleting.end_memberships(locked, own)
        settle_club(locked)
    else:
        deleting.delete_club(locked)


@queued_transaction()
def delete_unchecked(club: Club) -> None:
    """Deletes the club and its challenges, whoever asks. Their games stay with their players."""
    if locked := _lock(club):
        deleting.delete_club(locked)


def _half_deleted() -> QuerySet[Club]:
    return Club.objects.filter(deleted_at__isnull=False, challenges__isnull=False)


def has_deleted_clubs() -> bool:
    return _half_deleted().exists()


def finish_deleting_clubs() -> Iterator[None]:
    """Deletes what is left of deleted clubs, yielding after each step."""
    while club := _half_deleted().first():
        delete_unchecked(club)
        yield


def settle_club(club: Club) -> None:
    """Deletes a club that is empty, or finds a host for one that has none.

    Call it with the club locked.
    """
    heir = next_host(club)
    if heir is None:
        deleting.delete_club(club)
    elif not club.memberships.filter(is_host=True).exists():
        club.memberships.filter(pk=heir.pk).update(is_host=True)


def leave_every_club(player_ids: Collection[int]) -> None:
    """Erases all that clubs know of the players. Call `deleting.lock_for_players` first."""
    memberships = Membership.ever.filter(player__in=player_ids)
    for club in Club.objects.filter(pk__in=memberships.values("club")):
        memberships.filter(club=club).delete()
        settle_club(club)


class NotHost(Refusal):
    sentence = "Only the club’s host can do that."


class NameRepeated(Refusal):
    sentence = "You already host a club called {name}."


class NoSuchMember(Refusal):
    sentence = "Nobody called {name} is in this club."


class CannotHost(Refusal):
    sentence = "{name}’s account is deactivated, so they can’t be the host."


class HostRemoved(Refusal):
    sentence = "You can’t remove yourself. Leave the club instead."


class NoResult(Refusal):
    sentence = "{name} has no result for {day} that counts in this club."


def _lock_as_host(who: Identity, club: Club) -> Club:
    locked = lock_again(club)
    if not is_host(who, locked):
        raise NotHost
    return locked


@queued_transaction()
def rename(who: Identity, club: Club, name: str) -> None:
    player = lock_player(who)
    club = _lock_as_host(who, club)
    if name == club.name:
        return
    check_name(name, for_staff=bool(player.user and player.user.is_staff))
    if folded(name) != folded(club.name) and _hosted_namesake(player, name):
        raise NameRepeated(name=name)
    club.name = name
    club.save(update_fields=["name"])
    new_names.note(club, is_rename=True)


@queued_transaction()
def renew_invite(who: Identity, club: Club, old: str = "") -> bool:
    """Gives the club a new invite link, and returns whether it did.

    Naming the `old` invite keeps a second request from undoing the first one's link.
    """
    club = _lock_as_host(who, club)
    if old not in ("", club.invite):
        return False
    club.invite = new_invite()
    club.save(update_fields=["invite"])
    return True


@queued_transaction()
def remove_member(who: Identity, club: Club, name: str) -> bool:
    """Removes a member. Returns False if nobody of that name is in the club."""
    member = member_named(_lock_as_host(who, club), name)
    if member is None:
        return False
    if member.is_host:
        raise HostRemoved
    deleting.end_memberships(club, Q(pk=member.pk), removed=True)
    return True


@queued_transaction()
def hand_over(who: Identity, club: Club, name: str) -> None:
    _lock(club)
    heir = member_named(club, name)
    if heir and heir.is_host:  # by the same request, sent twice
        return
    _lock_as_host(who, club)
    if heir is None:
        raise NoSuchMember(name=name)
    if heir.player.user and not heir.player.user.is_active:
        raise CannotHost(name=heir.player)
    club.memberships.filter(is_host=True).update(is_host=False)
    club.memberships.filter(pk=heir.pk).update(is_host=True)


@queued_transaction()
def delete_as_host(who: Identity, club: Club) -> None:
    if _lock(club):
        delete_unchecked(_lock_as_host(who, club))


@queued_transaction()
def set_aside(who: Identity, club: Club, name: str, day: date, reason: str) -> None:
    """Takes the member's whole day off the club's leaderboards."""
    # Their account may be being deleted, which locks the player before the club.
    lock_all(Player.objects.filter(user__isnull=False, user=User.objects.named(name)))
    member = member_named(_lock_as_host(who, club), name)
    if member is None:
        raise NoSuchMember(name=name)
    if club.set_asides.filter(player=member.player, date=day).update(reason=reason):
        return
    if not daily.exists(day, time.now()) or not has_result(club, member.player_id, day):
        raise NoResult(name=member.player, day=day)
    SetAside.objects.create(club=club, player=member.player, date=day, reason=reason)


@queued_transaction()
def put_back(who: Identity, club: Club, name: str, day: date) -> bool:
    """Makes a member's day count in the club again. Returns False if it was not set aside."""
    member = member_named(_lock_as_host(who, club), name)
    if member is None:
        raise NoSuchMember(name=name)
    return bool(club.set_asides.filter(player=member.player, date=day).delete()[0])
