"""What becomes of a club when somebody goes."""

from collections.abc import Collection

from games.models import Club, Membership
from games.queries.clubs import by_seniority


def settle(club: Club) -> None:
    """Deletes a club that is empty, or makes the senior member host of one that has no host.

    Call it with the club locked.
    """
    senior = by_seniority(club).first()
    if senior is None:
        club.delete()
    elif not club.memberships.filter(is_host=True).exists():
        club.memberships.filter(pk=senior.pk).update(is_host=True)


def leave_every_club(player_ids: Collection[int]) -> None:
    """Takes players out of all their clubs. Call it with them locked, before deleting them."""
    memberships = Membership.objects.filter(player__in=player_ids)
    theirs = Club.objects.filter(pk__in=memberships.values("club"))
    for club in theirs.select_for_update().order_by("pk"):
        memberships.filter(club=club).delete()
        settle(club)
