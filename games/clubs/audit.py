"""Checks that each club has a host, and accounts alone for members."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from games.clubs import services
from games.core.audit import Fault
from games.core.transactions import lock_first, queued_transaction
from games.models import Club, Membership


def audit_clubs(*, repair: bool) -> Iterator[Fault]:
    members = Membership.objects.filter(club=OuterRef("pk"))
    guests = members.filter(player__user=None)
    checks = {
        "a guest is among its members.": Exists(guests),
        "it has no members.": ~Exists(members),
        "it has no host.": Exists(members) & ~Exists(members.filter(is_host=True)),
    }
    for sentence, is_wrong in checks.items():
        for club in Club.objects.filter(is_wrong, deleted_at=None).order_by("pk"):
            if repair:
                _repair(club)
            yield Fault(f"Club {club.uuid}", sentence, repair)


@queued_transaction()
def _repair(club: Club) -> None:
    if locked := lock_first(Club.objects.filter(pk=club.pk)):
        locked.memberships.filter(player__user=None).delete()
        services.settle_club(locked)
