"""A player's own place on a leaderboard, in words."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from games.daily.leaderboards import Leaderboard
from games.lib.formatting import nth, thousands
from games.models import Standing
from games.rules import daily

LATENESS = {
    daily.Late.STARTED: gettext_noop("You played this one late, so it isn’t ranked."),
    daily.Late.FINISHED: gettext_noop("You finished after the day closed, so it isn’t ranked."),
    daily.Late.JOINED: gettext_noop(
        "This joined your account after the day closed, so it isn’t ranked."
    ),
    daily.Late.IMPORTED: gettext_noop("You imported this one, so it isn’t ranked."),
}


class OwnPlace(NamedTuple):
    rank: int
    size: int  # with them in it
    is_held: bool  # False where it is only where they would stand
    is_tied: bool = False

    @property
    def label(self) -> str:
        # Translators: a heading, over a place such as "2nd of 9".
        return _("Place") if self.is_held else _("Place if ranked")

    def __str__(self) -> str:
        words = _("Joint %(rank)s of %(field)s") if self.is_tied else _("%(rank)s of %(field)s")
        return words % self._figures

    def with_score(self, score: int) -> str:
        """Writes a score and this place as a line for a chat."""
        if self.is_tied:
            line = ngettext(
                "%(score)d point, joint %(rank)s of %(field)s",
                "%(score)d points, joint %(rank)s of %(field)s",
                score,
            )
        else:
            line = ngettext(
                "%(score)d point, %(rank)s of %(field)s",
                "%(score)d points, %(rank)s of %(field)s",
                score,
            )
        return line % {"score": score, **self._figures}

    @property
    def _figures(self) -> dict[str, str]:
        return {"rank": nth(self.rank), "field": thousands(self.size)}


def own_place(leaderboard: Leaderboard, own: Standing | None) -> OwnPlace | None:
    score = getattr(own, leaderboard.column) if own else None
    if own is None or score is None:
        return None
    size, is_tied = leaderboard.size + (not own.shown), leaderboard.scores[score] > own.shown
    return OwnPlace(leaderboard.rank_of(score), size, own.shown, is_tied)
