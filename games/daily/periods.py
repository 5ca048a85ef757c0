"""A week's or a month's leaderboard, for the site or a club, read from stored totals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple, Protocol

from django.db.models import Case, Count, F, Max, OuterRef, Q, QuerySet, Subquery, Value, When

from games.core.membership import club_standings, on_club_leaderboards
from games.core.ranking import Unranked, why_visitor_unlisted
from games.daily.leaderboards import PAGE_SIZE
from games.models import Club, DailyBoard, Identity, Membership, PeriodTotal, Player, Standing
from games.rules import daily
from games.rules.periods import Entrant, Opposition, Period, PeriodPlace, places, total_of

_BATCH = 500  # players at a time, for a download


class Own(NamedTuple):
    """The viewer's place, or where they would stand if they were listed."""

    place: PeriodPlace
    page: int
    why_unlisted: Unranked | None
    is_tied: bool


class PeriodLeaderboard(Protocol):
    """A week's or a month's leaderboard, as its page, JSON and CSV read it."""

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

    def for_period(self, period: Period) -> "PeriodLeaderboard":
        """The same people's leaderboard in another period."""


@dataclass
class SitePeriodLeaderboard:
    period: Period
    club = None

    @property
    def size(self) -> int:
        return sum(self._opposition.totals.values())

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
            others_level = self._opposition.totals.get(place.total, 0) - (not unlisted)
            return Own(place, ahead // PAGE_SIZE + 1, unlisted, others_level > 0)
        return None

    def leaders(self, limit: int) -> list[tuple[str, int]]:
        rows = self._rows().order_by("-total", "player_id")
        top = list(rows.values_list("player__user__username", "total")[:limit])
        return [(name, total) for name, total in top if total == top[0][1]]

    def for_period(self, period: Period) -> "SitePeriodLeaderboard":
        return SitePeriodLeaderboard(period)

    def _rows(self) -> QuerySet[PeriodTotal]:
        return PeriodTotal.objects.filter(period=self.period.key, shown=True)

    def _player_ids(self) -> QuerySet[PeriodTotal, int]:
        return self._rows().order_by("-total", "player_id").values_list("player_id", flat=True)

    @property
    def _days(self) -> tuple[date, date]:
        return self.period.first_day, self.period.last_day

    @cached_property
    def _opposition(self) -> Opposition:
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
        return places(self.period, entrants, self._opposition)


class _Total(NamedTuple):
    player_id: int
    name: str
    total: int


@dataclass
class ClubPeriodLeaderboard:
    period: Period
    club: Club

    @property
    def size(self) -> int:
        return len(self._ranked)

    def page(self, number: int) -> list[PeriodPlace]:
        return self._places(self._ranked[(number - 1) * PAGE_SIZE : number * PAGE_SIZE])

    def batches(self) -> Iterator[list[PeriodPlace]]:
        yield self._places(self._ranked)

    def own(self, who: Identity) -> Own | None:
        player_id = Player.objects.filter(**who.lookup()).values_list("pk", flat=True).first()
        for index, row in enumerate(self._ranked):
            if row.player_id == player_id and (found := self._places([row])):
                return Own(
                    found[0], index // PAGE_SIZE + 1, None, self._opposition.totals[row.total] > 1
                )
        return None

    def leaders(self, limit: int) -> list[tuple[str, int]]:
        top = self._best(limit)
        return [(row.name, row.total) for row in top if row.total == top[0].total]

    def for_period(self, period: Period) -> "ClubPeriodLeaderboard":
        return ClubPeriodLeaderboard(period, self.club)

    @property
    def _days(self) -> tuple[date, date]:
        return self.period.first_day, self.period.last_day

    @cached_property
    def _standings(self) -> QuerySet[Standing]:
        standings = club_standings([self.club], self.period.closes_at)
        return standings.filter(date__range=self._days, first_score__gte=0)

    @cached_property
    def _ranked(self) -> list[_Total]:
        return self._best(None)

    def _best(self, limit: int | None) -> list[_Total]:
        """The members' totals, best first. Only those with a day set aside are added up afresh."""
        stored = (
            PeriodTotal.objects.filter(on_club_leaderboards([self.club], self.period.closes_at))
            .filter(period=self.period.key)
            .order_by("-total", "player_id")
            .values_list("player_id", "player__user__username", "total")
        )
        set_aside = self.club.set_asides.filter(date__range=self._days)
        changed = set(set_aside.values_list("player", flat=True))
        # A total can only fall, so no row after these can reach the top.
        rows = stored if limit is None else stored[: limit + len(changed)]
        scores = self._scores(changed)
        totals = [
            _Total(pk, name, total_of(self.period, scores[pk].values()) if pk in changed else total)
            for pk, name, total in rows
            if pk not in changed or pk in scores
        ]
        return sorted(totals, key=lambda row: (-row.total, row.player_id))[:limit]

    def _days_away(self, scores: dict[int, dict[date, int]]) -> dict[int, set[date]]:
        """The days of these scores that closed while their player was outside the club."""
        away = {player_id: set(days) for player_id, days in scores.items()}
        stays = Membership.ever.filter(club=self.club, player_id__in=list(scores))
        for player_id, joined_at, left_at in stays.values_list("player", "joined_at", "left_at"):
            until = left_at or self.period.closes_at
            away[player_id] -= {
                day for day in away[player_id] if joined_at < daily.closes_at(day) <= until
            }
        return away

    @cached_property
    def _opposition(self) -> Opposition:
        first, last = self._days
        days = (first + n * daily.DAY for n in range((last - first).days + 1))
        closes_at = Case(*(When(date=day, then=Value(daily.closes_at(day))) for day in days))
        contested: QuerySet[Standing] = self._standings.alias(closes_at=closes_at).filter(
            Q(joined_at__lt=daily.closes_at(first))  # which spares most rows the next test
            | Q(closes_at__gt=F("joined_at"))
        )
        within = daily.closes_at(first), self.period.closes_at
        if Membership.ever.filter(club=self.club, left_at__range=within).exists():
            # Whoever has left since still won their days.
            contested = club_standings([self.club], closes_at).filter(
                date__range=self._days, first_score__gte=0
            )
        tops = contested.values_list("date").annotate(top=Max("first_score"))
        return Opposition(Counter(row.total for row in self._ranked), dict(tops))

    def _scores(self, player_ids: Collection[int]) -> dict[int, dict[date, int]]:
        scores: dict[int, dict[date, int]] = defaultdict(dict)
        if player_ids:
            standings = self._standings.filter(player_id__in=list(player_ids))
            for player_id, day, score in standings.values_list("player_id", "date", "first_score"):
                scores[player_id][day] = score or 0
        return scores

    def _places(self, rows: Sequence[_Total]) -> list[PeriodPlace]:
        scores = self._scores([row.player_id for row in rows])
        away = self._days_away(scores)
        entrants = [Entrant(pk, name, scores[pk], away.get(pk, ())) for pk, name, _ in rows]
        return places(self.period, entrants, self._opposition)
