"""The open games that a position on the analysis board might come from."""

from django.db import connection

from games.core.log import with_states
from games.models import Game, Identity
from games.rules import Dice, Kind, State, Status

_LAST_ROLLS = """
    SELECT id, (
        SELECT dice FROM games_move WHERE game_id = games_game.id AND kind = %s
        ORDER BY sequence DESC LIMIT 1
    )
    FROM games_game
    WHERE logged_status = %s AND player_id = (SELECT id FROM games_player WHERE {column} = %s)
"""


def open_games_that_rolled(who: Identity, dice: Dice) -> list[State]:
    """The player's open games whose latest roll has these faces.

    Hundreds may be open, so only the logs of these are read.
    """
    [(column, value)] = who.lookup().items()
    with connection.cursor() as cursor:
        values = [Kind.ROLL.value, Status.PLAYING.value, value]
        cursor.execute(_LAST_ROLLS.format(column=column), values)
        rolls = cursor.fetchall()
    faces = sorted(map(str, dice))
    alike = [pk for pk, rolled in rolls if sorted(rolled or "") == faces]
    return [state for _, state in with_states(Game.objects.filter(pk__in=alike))] if alike else []
