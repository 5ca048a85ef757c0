"""Deletes players, clubs and challenges, first locking all that each one takes with it.

Django lists the rows that depend on one and then deletes them, so none may be added in between.
Call these within a transaction.

What is too large for one short transaction is put out of everyone's reach and marked `deleted_at`.
A chore then deletes it in steps.
"""

from collections.abc import Collection
from threading import Event

from django.db import transaction
from django.db.models import Q, QuerySet

from games.core.transactions import lock_all
from games.lib import time
from games.models import Challenge, Club, Game, Membership, Player, SetAside, User
from games.models.clubs import new_invite

CHALLENGES_A_STEP = 5  # each with up to 500 entries

left_for_later = Event()  # wakes this process's background thread


def lock_for_players(players: QuerySet[Player], users: QuerySet[User]) -> list[int]:
    """Locks the players, their accounts and all that goes with them. Returns the players' ids."""
    lock_all(users)
    owners = lock_all(players)
    joined = Membership.objects.filter(player__in=owners).values("club")
    set_aside_in = SetAside.objects.filter(player__in=owners).values("club")
    clubs = lock_all(Club.objects.filter(Q(pk__in=joined) | Q(pk__in=set_aside_in)))
    with_others = Membership.objects.filter(club__in=clubs).exclude(player__in=owners)
    emptied = set(clubs) - set(with_others.values_list("club", flat=True))
    doomed = [pk for club in emptied for pk in _next_challenges(club)]
    _lock_below(Challenge.objects.filter(pk__in=doomed), owners)
    return owners


def delete_club(club: Club) -> None:
    """Deletes a locked club and its challenges. Their games stay with their players.

    With many challenges, this is one step. The club is then left with no members and no way in.
    """
    delete_challenges(Challenge.objects.filter(pk__in=_next_challenges(club.pk)))
    if not club.challenges.exists():
        club.delete()
    elif not club.deleted_at:
        club.memberships.all().delete()
        club.set_asides.all().delete()
        club.invite = new_invite()
        finish_later(club)


def _next_challenges(club_id: int) -> list[int]:
    oldest = Challenge.objects.filter(club=club_id).order_by("pk")
    return list(oldest.values_list("pk", flat=True)[:CHALLENGES_A_STEP])


def finish_later(row: Player | Club) -> None:
    """Saves a locked player or club as deleted, and leaves the rest to the background."""
    row.deleted_at = time.now()
    row.save()
    transaction.on_commit(left_for_later.set)


def delete_challenges(challenges: QuerySet[Challenge]) -> int:
    """Deletes those that still match once they are locked, and returns how many."""
    _lock_below(challenges)
    return challenges.delete()[0]


def _lock_below(doomed: QuerySet[Challenge], owners: Collection[int] = ()) -> None:
    """Locks the challenges and games that change when these challenges and players go."""
    lock_all(
        Challenge.objects.filter(Q(pk__in=doomed) | Q(rematch_of__in=doomed) | Q(maker__in=owners))
    )
    lock_all(Game.objects.filter(Q(challenge__in=list(doomed)) | Q(player__in=owners)))
