"""What challenges add to a result sheet: the entry's place, or the offer to set one."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.core.ranking import Unranked
from games.daily.places import OwnPlace
from games.models import Game, Identity
from games.presenters.challenges import others_results, own_entry, place_of
from games.queries.challenges import Entry, entries_of, visible_challenge


class ChallengeResult(NamedTuple):
    url: str
    place: OwnPlace | None  # None until there is someone to be placed against
    to_beat: Entry | None  # the best of the others
    remark: str
    results: int = 0  # other people's finished entries, which the place takes in


def challenge_result(game: Game, who: Identity) -> ChallengeResult | None:
    """What the game's challenge adds to its result sheet.

    Returns None if there is no challenge, or it belongs to a club that the player has left.
    """
    challenge = visible_challenge(who, game.challenge.uuid) if game.challenge else None
    if challenge is None:
        return None
    url, entries = challenge.get_absolute_url(), entries_of(challenge, who)
    own = own_entry(entries)
    if own is None or own.game != game:
        return ChallengeResult(
            url, None, None, _("You had already entered, so this game is not listed.")
        )
    rival = next((each for each in entries if each.rank and not each.is_own), None)
    remark = (
        _("It was finished after the close, so it is unranked.")
        if own.unranked is Unranked.LATE
        else ""
    )
    place = place_of(own, entries) if rival else None
    return ChallengeResult(url, place, rival, remark, others_results(entries))
