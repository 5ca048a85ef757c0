"""Making and withdrawing a game's read-only link."""

from games.core.transactions import lock_again, queued_transaction
from games.lib import time
from games.models import Game, Share
from games.rules import Refusal, Status


class NotFinished(Refusal):
    sentence = "Only a finished game can be shared."


@queued_transaction()
def share(game: Game) -> Share:
    """Returns the finished game's read-only link, making it if need be."""
    now = time.now()
    game = lock_again(game)
    if game.status(now) is not Status.FINISHED:
        raise NotFinished
    return Share.objects.get_or_create(game=game)[0]


@queued_transaction()
def withdraw(game: Game) -> None:
    Share.objects.filter(game=game).delete()
