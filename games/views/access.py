"""The one ownership check."""

from uuid import UUID

from django.http import HttpRequest

from games.models import Game, GameQuerySet
from games.queries.games import Snapshot, games_of, owned_snapshot
from games.views.errors import NotFound
from games.visitors import identify

NO_SUCH_GAME = "There is no such game among yours. If it belongs to your account, sign in."


def own_games(request: HttpRequest) -> GameQuerySet:
    return games_of(identify(request))


def own_snapshot(request: HttpRequest, uuid: UUID) -> Snapshot:
    """Somebody else's game looks exactly like one that does not exist."""
    snapshot = owned_snapshot(identify(request), uuid)
    if snapshot is None:
        raise NotFound(NO_SUCH_GAME)
    return snapshot


def own_game(request: HttpRequest, uuid: UUID) -> Game:
    return own_snapshot(request, uuid).game


def owner_name(request: HttpRequest) -> str:
    return request.user.get_username() if identify(request).user_id else "Guest"
