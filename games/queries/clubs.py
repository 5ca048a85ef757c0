"""Clubs and their members. To anyone but a member, a club does not exist."""

from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Lower

from games.models import Club, Identity


def clubs_of(who: Identity) -> QuerySet[Club]:
    """By name. A guest has none."""
    if not who.user_id:
        return Club.objects.none()
    clubs = Club.objects.filter(memberships__player__user_id=who.user_id)
    return clubs.order_by(Lower("name"), "pk")


def own_club(who: Identity, uuid: UUID) -> Club | None:
    return clubs_of(who).filter(uuid=uuid).first()
