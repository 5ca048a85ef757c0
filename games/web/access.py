"""Finds the visitor's own games and clubs. Every view checks its access through here."""

from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from games.core.games import Snapshot, games_of, owned_snapshot
from games.core.membership import own_club
from games.models import Club, Game, GameQuerySet
from games.rules.translation import translatable
from games.web import visitors
from games.web.errors import NotFound, problem
from games.web.forms import keyword
from games.web.limits import TooManyGames
from games.web.visitors import View, identify

NO_SUCH_GAME = translatable("That isn’t one of your games. It may belong to another player.")
NO_SUCH_CLUB = translatable("That isn’t one of your clubs. Ask a member for the invite link.")
NO_SUCH_CHALLENGE = translatable("We can’t find that challenge, or it’s for a club you’re not in.")
NEEDS_COOKIES = translatable(
    "Challenges need cookies, so everyone gets one try. Allow them for this site, then go back "
    "and reload the page."
)


get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def own_games(request: HttpRequest) -> GameQuerySet:
    return games_of(identify(request))


def own_snapshot(request: HttpRequest, uuid: UUID) -> Snapshot:
    """Returns the visitor's game with its log. Somebody else's is a 404, like a missing one."""
    snapshot = owned_snapshot(visitors.credentials(request), uuid)
    if snapshot is None:
        raise NotFound(NO_SUCH_GAME)
    return snapshot


def own_game(request: HttpRequest, uuid: UUID) -> Game:
    return own_snapshot(request, uuid).game


def username_of(request: HttpRequest) -> str:
    return request.user.get_username() if identify(request).user_id else ""


def owner_name(request: HttpRequest) -> str:
    return username_of(request) or "Guest"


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


def without_token(view: View) -> View:
    """Makes a view refuse a guest who is known only by one game's token."""

    @wraps(view)
    def checked(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        if visitors.token_of(request):
            sentence = _("This needs cookies. Allow them for this site, then reload.")
            return problem(request, 403, sentence)
        return view(request, **kwargs)

    return checked


def with_cookies(view: View) -> View:
    """Makes a view refuse visitors without cookies, and give a new guest their cookie."""

    @visitors.csrf_unless_cookieless
    @wraps(view)
    def checked(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        is_post = request.method == "POST"
        if visitors.token_of(request) or (is_post and visitors.is_cookieless(request)):
            return problem(request, 403, NEEDS_COOKIES)
        visitors.welcome(request)
        try:
            return view(request, **kwargs)
        except TooManyGames as error:
            return problem(request, 429, str(error))

    return checked
