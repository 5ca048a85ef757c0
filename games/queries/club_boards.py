"""A club's tables and places, read from its members' totals and standings."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.db.models import Case, Count, F, Max, Q, QuerySet, Value, When

from games.core.games import first_attempt
from games.core.membership import club_standings, clubs_of, on_club_leaderboards
from games.models import Club, Game, Identity, PeriodTotal, Player, Standing
from games.queries.daily import PAGE_SIZE, Ranking
from games.queries.tables import Own
from games.rules import daily
from games.rules.periods import (
    Entrant,
    Opposition,
    Period,
    PeriodPlace,
    periods_of,
    places,
    total_of,
)
from games.rules.ranks import Ranks


class _Total(NamedTuple):
    player_id: int
    name: str
    total: int


@dataclass
class ClubTable:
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
                    found[0], index // PAGE_SIZE + 1, None, self._field.totals[row.total] > 1
                )
        return None

    def leaders(self, limit: int) -> list[tuple[str, int]]:
        top = self._best(limit)
        return [(row.name, row.total) for row in top if row.total == top[0].total]

    def for_period(self, period: Period) -> "ClubTable":
        return ClubTable(period, self.club)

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

    @cached_property
    def _first_days(self) -> dict[int, date]:
        """The first day on whose board each member was."""
        joined = self.club.memberships.values_list("player_id", "joined_at")
        return {player_id: daily.first_open_day(at) for player_id, at in joined}

    @cached_property
    def _field(self) -> Opposition:
        first, last = self._days
        days = (first + n * daily.DAY for n in range((last - first).days + 1))
        closes_at = Case(*(When(date=day, then=Value(daily.closes_at(day))) for day in days))
        contested = self._standings.alias(closes_at=closes_at).filter(
            Q(joined_at__lt=daily.closes_at(first))  # which spares most rows the next test
            | Q(closes_at__gt=F("joined_at"))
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
        entrants = [
            Entrant(pk, name, scores[pk], self._first_days.get(pk, date.max))
            for pk, name, _ in rows
        ]
        return places(self.period, entrants, self._field)


class ClubPlace(NamedTuple):
    club: Club
    rank: int
    size: int
    is_tied: bool


def club_places(who: Identity, own: Standing, column: str) -> list[ClubPlace]:
    """The player's place in each club whose board this standing is on.

    It takes two queries, however many clubs there are.
    """
    clubs, score = list(clubs_of(who)), getattr(own, column)
    if not clubs or score is None:
        return []
    standings = club_standings(clubs, daily.closes_at(own.date))
    boards = standings.filter(date=own.date, **{f"{column}__gte": 0})
    counts = boards.values_list("player__memberships__club", column).annotate(
        players=Count("pk"), is_own=Count("pk", filter=Q(pk=own.pk))
    )
    scores: dict[int, dict[int, int]] = defaultdict(dict)
    for club_id, each_score, players, _ in counts:
        scores[club_id][each_score] = players
    placed = {club_id: Ranks(scores[club_id]) for club_id, *_, is_own in counts if is_own}
    return [
        ClubPlace(club, ranks.of(score), ranks.size, ranks.is_shared(score))
        for club in clubs
        if (ranks := placed.get(club.pk))
    ]


def ranked_first_attempt(club: Club, player_id: int, day: date) -> Game | None:
    """A member's first attempt at the day's Daily, if it is on the club's board."""
    if not Ranking(day, "first_score", club).standings.filter(player_id=player_id).exists():
        return None
    return first_attempt(Game.objects.filter(player_id=player_id), day)


def has_result(club: Club, player_id: int, day: date) -> bool:
    """Whether the member's day counts on the club's board, or at least in its week or month."""
    standings = club_standings([club], max(period.closes_at for period in periods_of(day)))
    return standings.filter(player_id=player_id, date=day, best_score__gte=0).exists()
