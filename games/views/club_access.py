"""The one membership check."""

from uuid import UUID

from django.http import HttpRequest

from games.forms.play import keyword
from games.models import Club
from games.queries.clubs import own_club
from games.views.errors import NotFound
from games.visitors import identify

NO_SUCH_CLUB = (
    "There is no such club among yours. Sign in if you are a member, or ask for its link."
)


def members_club(request: HttpRequest, uuid: UUID) -> Club:
    """Somebody else's club looks exactly like one that does not exist."""
    club = own_club(identify(request), uuid)
    if club is None:
        raise NotFound(NO_SUCH_CLUB)
    return club


def club_asked_for(request: HttpRequest) -> Club | None:
    """By `club=<id>`. With none, a board is the whole site's."""
    text = keyword(request.GET, "club")
    try:
        uuid = UUID(text) if text else None
    except ValueError:
        raise NotFound(NO_SUCH_CLUB) from None
    return members_club(request, uuid) if uuid else None
