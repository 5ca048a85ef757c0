"""Week and month tables. The site's is read from stored totals, a page at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple, Protocol

from django.db.models import Count, OuterRef, QuerySet, Subquery

from games.core.ranking import Unranked, why_visitor_unlisted
from games.models import Club, DailyBoard, Identity, PeriodTotal, Standing
from games.queries.daily import PAGE_SIZE
from games.rules.periods import Entrant, Opposition, Period, PeriodPlace, places

_BATCH = 500  # players at a time, for a download


class Own(NamedTuple):
    """The viewer's place, or where they would stand if they were listed."""

    place: PeriodPlace
    page: int
    why_unlisted: Unranked | None
    is_tied: bool = False


class Table(Protocol):
    """A week's or a month's table, for the site or a club, as its page, JSON and CSV read it."""

    @property
    def period(self) -> Period: ...

    @property
    def club(self) -> Club | None: ...

    @property
    def size(self) -> int: ...

    def page(self, number: int) -> list[PeriodPlace]: ...

    def batches(self) -> Iterator[list[PeriodPlace]]:
        """Yields every place in order, a batch at a time."""

    def own(self, who: Identity) -> Own | None: ...

    def leaders(self, limit: int) -> list[tuple[str, int]]:
        """The name and total of those in first place."""

    def for_period(self, period: Period) -> "Table":
        """The same people's table in another period."""


@dataclass
class SiteTable:
    period: Period
    club = None

    @property
    def size(self) -> int:
        return sum(self._field.totals.values())

    def page(self, number: int) -> list[PeriodPlace]:
        first = (number - 1) * PAGE_SIZE
        # Names are joined afterwards, so that skipping to a late page reads the index alone.
        return self._places(list(self._player_ids()[first : first + PAGE_SIZE]))

    def batches(self) -> Iterator[list[PeriodPlace]]:
        # Listed once, so that nobody is missed or repeated when a result arrives meanwhile.
        player_ids = list(self._player_ids())
        for first in range(0, len(player_ids), _BATCH):
            yield self._places(player_ids[first : first + _BATCH])

    def own(self, who: Identity) -> Own | None:
        mine = PeriodTotal.objects.filter(period=self.period.key, **who.lookup("player__"))
        for place in self._places(list(mine.values_list("player_id", flat=True))):
            ties_before = self._rows().filter(total=place.total, player_id__lt=place.player_id)
            ahead = place.rank - 1 + ties_before.count()
            unlisted = why_visitor_unlisted(who)
            others_level = self._field.totals.get(place.total, 0) - (not unlisted)
            return Own(place, ahead // PAGE_SIZE + 1, unlisted, others_level > 0)
        return None

    def leaders(self, limit: int) -> list[tuple[str, int]]:
        rows = self._rows().order_by("-total", "player_id")
        top = list(rows.values_list("player__user__username", "total")[:limit])
        return [(name, total) for name, total in top if total == top[0][1]]

    def for_period(self, period: Period) -> "SiteTable":
        return SiteTable(period)

    def _rows(self) -> QuerySet[PeriodTotal]:
        return PeriodTotal.objects.filter(period=self.period.key, shown=True)

    def _player_ids(self) -> QuerySet[PeriodTotal, int]:
        return self._rows().order_by("-total", "player_id").values_list("player_id", flat=True)

    @property
    def _days(self) -> tuple[date, date]:
        return self.period.first_day, self.period.last_day

    @cached_property
    def _field(self) -> Opposition:
        firsts = Standing.objects.filter(date=OuterRef("date"), shown=True, first_score__gte=0)
        top = Subquery(firsts.order_by("-first_score").values("first_score")[:1])
        tops = DailyBoard.objects.filter(date__range=self._days).values_list("date", top)
        totals = self._rows().values_list("total").annotate(count=Count("*"))
        return Opposition(dict(totals), {day: score or 0 for day, score in tops})

    def _places(self, player_ids: Sequence[int]) -> list[PeriodPlace]:
        standings = Standing.objects.filter(player_id__in=player_ids, date__range=self._days)
        columns = ("player_id", "player__user__username", "date", "first_score")
        scores: dict[tuple[int, str], dict[date, int]] = defaultdict(dict)
        for player_id, name, day, score in standings.values_list(*columns):
            if score is not None:
                scores[player_id, name or ""][day] = score
        entrants = [Entrant(*player, found) for player, found in scores.items()]
        return places(self.period, entrants, self._field)
