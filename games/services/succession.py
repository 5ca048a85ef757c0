"""What becomes of a club when somebody goes."""

from collections.abc import Collection

from games.core import deleting
from games.models import Club, Membership
from games.queries.clubs import next_host


def settle(club: Club) -> None:
    """Deletes a club that is empty, or finds a host for one that has none.

    Call it with the club locked.
    """
    heir = next_host(club)
    if heir is None:
        deleting.delete_club(club)
    elif not club.memberships.filter(is_host=True).exists():
        club.memberships.filter(pk=heir.pk).update(is_host=True)


def leave_every_club(player_ids: Collection[int]) -> None:
    """Takes players out of all their clubs. Call `deleting.lock_for_players` first."""
    memberships = Membership.objects.filter(player__in=player_ids)
    for club in Club.objects.filter(pk__in=memberships.values("club")):
        memberships.filter(club=club).delete()
        settle(club)
