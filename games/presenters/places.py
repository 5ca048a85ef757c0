"""A player's place on a day's board, and their score beside best play's, in words."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.translation import gettext as _

from games.models import Standing
from games.queries.daily import Ranking
from games.rules import daily
from games.solver.marks import Marks

LATENESS = {
    daily.Late.STARTED: "it was begun after its day",
    daily.Late.FINISHED: "it was finished after the day had closed",
    daily.Late.JOINED: "it joined your account after the day had closed",
}


def rank_in_full(rank: int, is_tied: bool) -> str:
    """Writes a rank as "2nd" or "joint 2nd"."""
    return _("joint %(rank)s") % {"rank": ordinal(rank)} if is_tied else str(ordinal(rank))


class OwnPlace(NamedTuple):
    rank: int
    field: int  # with them in it
    is_held: bool  # False where it is only where they would stand
    is_tied: bool = False
    is_final: bool = False

    @property
    def label(self) -> str:
        if not self.is_held:
            return "Would have been" if self.is_final else "Would be"
        return "Joint place" if self.is_tied else "Place"

    @property
    def beside_label(self) -> str:
        """The place as it reads after `label`, which names a tie only for a place that is held."""
        return str(self) if self.is_held else self.in_full

    @property
    def in_full(self) -> str:
        """The place with any tie spelt out, as in "joint 2nd of 9"."""
        return f"{rank_in_full(self.rank, self.is_tied)} of {self.field:,}"

    def __str__(self) -> str:
        return f"{ordinal(self.rank)} of {self.field:,}"


def own_place(ranking: Ranking, own: Standing | None, now: datetime) -> OwnPlace | None:
    score = getattr(own, ranking.column) if own else None
    if own is None or score is None:
        return None
    field, is_tied = ranking.size + (not own.shown), ranking.scores[score] > own.shown
    return OwnPlace(
        ranking.rank_of(score), field, own.shown, is_tied, daily.is_closed(ranking.day, now)
    )


def beside_best_play(score: int, marks: Marks) -> str:
    if score == marks.perfect:
        return "a perfect game: nobody could score more on these dice"
    if score == marks.par:
        return "level with best play on these dice"
    lead = score - marks.par
    return f"{abs(lead)} {'ahead of' if lead > 0 else 'behind'} best play on these dice"
