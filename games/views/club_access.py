"""Finds the visitor's own clubs. Every view checks membership through here."""

from uuid import UUID

from django.http import HttpRequest

from games.core.membership import own_club
from games.forms.play import keyword
from games.models import Club
from games.rules.translation import translatable
from games.views.errors import NotFound
from games.visitors import identify

NO_SUCH_CLUB = translatable(
    "There is no such club among yours. Sign in if you are a member, or ask for its link."
)


def members_club(request: HttpRequest, uuid: UUID) -> Club:
    """Returns a club that the visitor is in. Any other is a 404, like a missing one."""
    club = own_club(identify(request), uuid)
    if club is None:
        raise NotFound(NO_SUCH_CLUB)
    return club


def club_asked_for(request: HttpRequest) -> Club | None:
    """The club that `?club=<id>` names, or None for the whole site's leaderboard."""
    text = keyword(request.GET, "club")
    try:
        uuid = UUID(text) if text else None
    except ValueError:
        raise NotFound(NO_SUCH_CLUB) from None
    return members_club(request, uuid) if uuid else None
