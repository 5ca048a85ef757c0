"""Deletes players, clubs and challenges, first locking all that each one takes with it.

Django lists the rows that depend on one and then deletes them, so none may be added in between.
Call these within a transaction.

What is too large for one short transaction is put out of everyone's reach and marked `deleted_at`.
A chore then deletes it in steps.
"""

from collections.abc import Collection
from datetime import date, datetime
from threading import Event

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from games.core.ranking import listed_entries, ranked_entries
from games.core.transactions import lock_all
from games.lib import time
from games.models import (
    Challenge,
    Club,
    Game,
    Membership,
    NewName,
    Player,
    SetAside,
    Standing,
    Subtotal,
    User,
    VacatedPlace,
)
from games.models.clubs import new_invite
from games.rules import Status

CHALLENGES_A_STEP = 5  # each with up to 500 entries

left_for_later = Event()  # wakes this process's background thread


def lock_for_players(players: QuerySet[Player], users: QuerySet[User]) -> list[int]:
    """Locks the players, their accounts and all that goes with them. Returns the players' ids."""
    lock_all(users)
    owners = lock_all(players)
    joined = Membership.ever.filter(player__in=owners).values("club")
    set_aside_in = SetAside.objects.filter(player__in=owners).values("club")
    clubs = lock_all(Club.objects.filter(Q(pk__in=joined) | Q(pk__in=set_aside_in)))
    with_others = Membership.objects.filter(club__in=clubs).exclude(player__in=owners)
    emptied = set(clubs) - set(with_others.values_list("club", flat=True))
    doomed = [pk for club in emptied for pk in _next_challenges(club)]
    _lock_below(Challenge.objects.filter(pk__in=doomed), owners)
    return owners


def vacate_places(owners: Collection[int]) -> None:
    """Keeps these players' scores in closed challenges, nameless. Call `lock_for_players` first."""
    entries = Game.objects.filter(player__in=owners, challenge__isnull=False)
    final = entries.filter(listed_entries(), ranked_entries(), sealed_until__lte=time.now())
    VacatedPlace.objects.bulk_create(
        VacatedPlace(challenge_id=challenge, score=score)
        for challenge, score in final.values_list("challenge", "score")
    )


def end_memberships(club: Club, which: Q, *, removed: bool = False) -> None:
    """Takes members out of a locked club. What they have finished in it stands."""
    members, now = club.memberships.filter(which), time.now()
    in_play = Game.objects.filter(
        player__in=members.values("player"),
        challenge__club=club,
        logged_status=Status.PLAYING,
        sealed_until__gt=now,
    )
    Game.objects.filter(pk__in=lock_all(in_play)).update(unlisted=True)
    results = Standing.objects.filter(player=OuterRef("player"), first_score__gte=0)
    last_day = Coalesce(Subquery(results.order_by("-date").values("date")[:1]), date.min)
    members.update(left_at=now, last_day=last_day, is_host=False, was_removed=removed)


def delete_club(club: Club) -> None:
    """Deletes a locked club and its challenges. Their games stay with their players, and in Rivals.

    With many challenges, this is one step. The club is then left with no name, members or way in.
    """
    doomed = Challenge.objects.filter(pk__in=_next_challenges(club.pk))
    _lock_below(doomed)
    end_memberships(club, Q())
    for challenge in doomed:
        challenge.entries.update(former_challenge=challenge.uuid)
    doomed.delete()
    rivals = Membership.ever.filter(club=club, last_day__gt=date.min).values("player").distinct()
    if not club.challenges.exists() and rivals.count() < 2:
        club.delete()
    elif not club.deleted_at:
        NewName.objects.filter(club=club).delete()
        club.set_asides.update(reason="")
        club.name, club.invite = "", new_invite()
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
    return challenges.delete()[1].get(Challenge._meta.label, 0)


def _lock_below(doomed: QuerySet[Challenge], owners: Collection[int] = ()) -> None:
    """Locks the challenges and games that change when these challenges and players go."""
    theirs = Q(maker__in=owners) | Q(
        pk__in=Game.objects.filter(player__in=owners).values("challenge")
    )
    lock_all(Challenge.objects.filter(Q(pk__in=doomed) | Q(rematch_of__in=doomed) | theirs))
    lock_all(Game.objects.filter(Q(challenge__in=list(doomed)) | Q(player__in=owners)))


def forget_subtotals(player_id: int, since: datetime | None = None) -> None:
    """Deletes a player's subtotals that a game started at `since` belongs in, or else all of them.

    Call it in each transaction that adds, deletes or changes their games, other than by a move.
    """
    lock_all(Player.objects.filter(pk=player_id))
    rows = Subtotal.objects.filter(player=player_id)
    (rows.filter(last_start__gte=since) if since else rows).delete()
