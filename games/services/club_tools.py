"""What a club's host can do. Each tool checks under the club's lock that they still host it."""

from datetime import date

from games.core.membership import is_host
from games.core.transactions import lock_again, lock_all, lock_player, queued_transaction
from games.daily.leaderboards import has_result
from games.lib import time
from games.lib.names import folded
from games.models import Club, Identity, Player, SetAside, User
from games.models.clubs import new_invite
from games.queries.clubs import member_named
from games.rules import Refusal, daily
from games.services import clubs


class NotHost(Refusal):
    sentence = "Only the club's host can do that."


class NameRepeated(Refusal):
    sentence = "You already host a club called {name}."


class NoSuchMember(Refusal):
    sentence = "Nobody called {name} is in this club."


class CannotHost(Refusal):
    sentence = "{name}’s account is deactivated, so they cannot be the host."


class HostRemoved(Refusal):
    sentence = "You cannot remove yourself. Leave the club instead."


class NoResult(Refusal):
    sentence = "{name} has no result of {day} that counts in this club."


def _lock_as_host(who: Identity, club: Club) -> Club:
    locked = lock_again(club)
    if not is_host(who, locked):
        raise NotHost
    return locked


@queued_transaction()
def rename(who: Identity, club: Club, name: str) -> None:
    player = lock_player(who)
    club = _lock_as_host(who, club)
    if folded(name) != folded(club.name) and clubs.hosted_namesake(player, name):
        raise NameRepeated(name=name)
    club.name = name
    club.save(update_fields=["name"])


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
    member.delete()
    return True


@queued_transaction()
def hand_over(who: Identity, club: Club, name: str) -> None:
    clubs.lock(club)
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
def delete(who: Identity, club: Club) -> None:
    if clubs.lock(club):
        clubs.delete(_lock_as_host(who, club))


@queued_transaction()
def set_aside(who: Identity, club: Club, name: str, day: date, reason: str) -> None:
    """Takes the member's whole day off the club's boards and tables."""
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
    """Puts a member's day back on the club's boards. Returns False if it was not set aside."""
    member = member_named(_lock_as_host(who, club), name)
    if member is None:
        raise NoSuchMember(name=name)
    return bool(club.set_asides.filter(player=member.player, date=day).delete()[0])
