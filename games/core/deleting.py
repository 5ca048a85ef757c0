"""Deletes players, clubs and challenges, first locking all that each one takes with it.

Django lists the rows that depend on one and then deletes them, so none may be added in between.
Call these within a transaction.
"""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from games.core.transactions import lock_all
from games.models import Challenge, Club, Game, Membership, Player, SetAside, User


def lock_for_players(players: QuerySet[Player], users: QuerySet[User]) -> list[int]:
    """Locks the players, their accounts and all that goes with them. Returns the players' ids."""
    lock_all(users)
    owners = lock_all(players)
    joined = Membership.objects.filter(player__in=owners).values("club")
    set_aside_in = SetAside.objects.filter(player__in=owners).values("club")
    clubs = lock_all(Club.objects.filter(Q(pk__in=joined) | Q(pk__in=set_aside_in)))
    with_others = Membership.objects.filter(club__in=clubs).exclude(player__in=owners)
    emptied = set(clubs) - set(with_others.values_list("club", flat=True))
    _lock_below(Challenge.objects.filter(club__in=emptied), owners)
    return owners


def delete_club(club: Club) -> None:
    """Deletes a locked club and its challenges. Their games stay with their players."""
    _lock_below(club.challenges.all())
    club.delete()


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
