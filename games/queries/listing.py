"""Whether a visitor's name shows on the public boards."""

from games.models import Identity, Player
from games.policies import ranking


def why_unlisted(who: Identity) -> ranking.Unranked | None:
    """Why the visitor's name is not on the public boards, if it is not.

    Somebody who has yet to play is judged as they would start out.
    """
    players = Player.objects.filter(**who.lookup())
    hidden = players.filter(ranking.is_hidden()).exists()
    return ranking.why_unlisted(players.first() or Player(**who.lookup()), hidden=hidden)
