"""Finding a game by its read-only link, and the link by its game."""

from games.models import Game, Share


def share_of(game: Game) -> Share | None:
    return Share.objects.filter(game=game).first()


def share_named(token: str) -> Share | None:
    shares = Share.objects.select_related("game__player__user", "game__challenge")
    return shares.filter(token=token).first()
