"""A club's tables and places, worked out from its members' standings on each request."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q

from games.models import Club, Game, Identity, Player, Standing
from games.queries.clubs import club_standings, clubs_of
from games.queries.daily import PAGE_SIZE, Ranking
from games.queries.games import first_attempt
from games.queries.tables import Own
from games.rules import daily
from games.rules.periods import Period, periods_of
from games.rules.ranks import Ranks
from games.rules.tables import Entrant, Place, places


@dataclass
class ClubTable:
    period: Period
    club: Club

    @property
    def size(self) -> int:
        return len(self._places)

    def page(self, number: int) -> list[Place]:
        return self._places[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]

    def batches(self) -> Iterator[list[Place]]:
        yield self._places

    def own(self, who: Identity) -> Own | None:
        player_id = Player.objects.filter(**who.lookup()).values_list("pk", flat=True).first()
        for index, place in enumerate(self._places):
            if place.player_id == player_id:
                return Own(place, index // PAGE_SIZE + 1, None)
        return None

    def leaders(self, limit: int) -> list[tuple[str, int]]:
        return [(place.name, place.total) for place in self._places[:limit] if place.rank == 1]

    def for_period(self, period: Period) -> "ClubTable":
        return ClubTable(period, self.club)

    @cached_property
    def _places(self) -> list[Place]:
        period = self.period
        standings = club_standings([self.club], period.closes_at).filter(
            date__range=(period.first_day, period.last_day), first_score__gte=0
        )
        scores: dict[int, dict[date, int]] = defaultdict(dict)
        for player_id, day, score in standings.values_list("player_id", "date", "first_score"):
            scores[player_id][day] = score or 0
        members = self.club.memberships.values_list(
            "player_id", "player__user__username", "joined_at"
        )
        entrants = [
            Entrant(player_id, name or "", scores[player_id], daily.first_open_day(joined_at))
            for player_id, name, joined_at in members
            if player_id in scores
        ]
        return places(period, entrants)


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
