"""Finds the visitor's own games. Every view checks ownership through here."""

from uuid import UUID

from django.http import HttpRequest

from games.core.games import Snapshot, games_of, owned_snapshot
from games.models import Game, GameQuerySet
from games.rules.translation import translatable
from games.views.errors import NotFound
from games.visitors import identify

NO_SUCH_GAME = translatable(
    "There is no such game among yours. If it belongs to your account, sign in."
)


def own_games(request: HttpRequest) -> GameQuerySet:
    return games_of(identify(request))


def own_snapshot(request: HttpRequest, uuid: UUID) -> Snapshot:
    """Returns the visitor's game with its log. Somebody else's is a 404, like a missing one."""
    snapshot = owned_snapshot(identify(request), uuid)
    if snapshot is None:
        raise NotFound(NO_SUCH_GAME)
    return snapshot


def own_game(request: HttpRequest, uuid: UUID) -> Game:
    return own_snapshot(request, uuid).game


def owner_name(request: HttpRequest) -> str:
    return request.user.get_username() if identify(request).user_id else "Guest"
