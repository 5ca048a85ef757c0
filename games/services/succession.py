"""What becomes of a club when somebody goes."""

from collections.abc import Collection

from games.models import Club, Membership
from games.queries.clubs import by_seniority


def settle(club: Club) -> None:
    """With the club locked. If empty it goes, and with no host its senior member takes over."""
    senior = by_seniority(club).first()
    if senior is None:
        club.delete()
    elif not club.memberships.filter(is_host=True).exists():
        club.memberships.filter(pk=senior.pk).update(is_host=True)


def leave_every_club(player_ids: Collection[int]) -> None:
    """With the players locked, before they are deleted."""
    memberships = Membership.objects.filter(player__in=player_ids)
    theirs = Club.objects.filter(pk__in=memberships.values("club"))
    for club in theirs.select_for_update().order_by("pk"):
        memberships.filter(club=club).delete()
        settle(club)
