"""A player's own place on a leaderboard, in words."""

from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.daily.leaderboards import Leaderboard
from games.lib.formatting import nth, thousands
from games.models import Standing
from games.rules import daily

LATENESS = {
    daily.Late.STARTED: gettext_noop("It is unranked: it was begun after its day."),
    daily.Late.FINISHED: gettext_noop("It is unranked: it was finished after the day had closed."),
    daily.Late.JOINED: gettext_noop(
        "It is unranked: it joined your account after the day had closed."
    ),
    daily.Late.IMPORTED: gettext_noop("You imported this one, so it isn’t ranked."),
}


def rank_in_full(rank: int, is_tied: bool) -> str:
    """Writes a rank as "2nd" or "joint 2nd"."""
    return _("joint %(rank)s") % {"rank": nth(rank)} if is_tied else nth(rank)


class OwnPlace(NamedTuple):
    rank: int
    size: int  # with them in it
    is_held: bool  # False where it is only where they would stand
    is_tied: bool = False
    is_final: bool = False

    @property
    def label(self) -> str:
        if not self.is_held:
            # Translators: above a place that the player does not hold, such as "2nd of 9".
            return _("Would have been") if self.is_final else _("Would be")
        return _("Joint place") if self.is_tied else _("Place")

    @property
    def beside_label(self) -> str:
        """The place as it reads after `label`, which names a tie only for a place that is held."""
        return str(self) if self.is_held else self.in_full

    @property
    def in_full(self) -> str:
        """The place with any tie spelt out, as in "joint 2nd of 9"."""
        return self._among(rank_in_full(self.rank, self.is_tied))

    def __str__(self) -> str:
        return self._among(nth(self.rank))

    def _among(self, rank: object) -> str:
        return _("%(rank)s of %(field)s") % {"rank": rank, "field": thousands(self.size)}


def own_place(leaderboard: Leaderboard, own: Standing | None, now: datetime) -> OwnPlace | None:
    score = getattr(own, leaderboard.column) if own else None
    if own is None or score is None:
        return None
    size, is_tied = leaderboard.size + (not own.shown), leaderboard.scores[score] > own.shown
    return OwnPlace(
        leaderboard.rank_of(score), size, own.shown, is_tied, daily.is_closed(leaderboard.day, now)
    )
