"""A day's leaderboards, read from standings so that a page never has to rank every game."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from games.core.games import first_attempt
from games.core.membership import club_standings, clubs_of
from games.models import Club, Game, Identity, Standing
from games.rules import daily
from games.rules.periods import periods_of
from games.rules.ranks import Ranks

PAGE_SIZE = 50


class Place(NamedTuple):
    rank: int
    name: str
    score: int
    tries: int
    player_id: int


@dataclass
class Leaderboard:
    """One leaderboard of a day: first attempts or best attempts, for the site or for a club."""

    day: date
    column: str
    club: Club | None = None  # else the whole site

    @classmethod
    def both(cls, day: date, club: Club | None = None) -> tuple["Leaderboard", "Leaderboard"]:
        return cls(day, "first_score", club), cls(day, "best_score", club)

    @property
    def standings(self) -> QuerySet[Standing]:
        return self._shown.filter(**{f"{self.column}__gte": 0})

    @cached_property
    def _shown(self) -> QuerySet[Standing]:
        if self.club:
            return club_standings([self.club], daily.closes_at(self.day)).filter(date=self.day)
        return Standing.objects.filter(date=self.day, shown=True)

    def own(self, who: Identity) -> Standing | None:
        """The visitor's standing, with `shown` saying whether it is on this leaderboard."""
        own = own_standing(who, self.day)
        if own and self.club:
            own.shown = self._shown.filter(pk=own.pk).exists()
        return own

    def player_ids(self) -> set[int]:
        return set(self.standings.values_list("player_id", flat=True))

    @cached_property
    def scores(self) -> Counter[int]:
        """How many players have each score. Only a few hundred scores are possible."""
        return Counter(dict(self.standings.values_list(self.column).annotate(count=Count("*"))))

    @property
    def size(self) -> int:
        return self.scores.total()

    @cached_property
    def _ranks(self) -> Ranks:
        return Ranks(self.scores)

    def rank_of(self, score: int) -> int:
        return self._ranks.of(score)

    def index_of(self, score: int, player_id: int) -> int:
        """How many rows come before this player's, or would if they were listed."""
        level = self.standings.filter(**{self.column: score}, player_id__lt=player_id)
        return self.rank_of(score) - 1 + level.count()

    def rows(self, start: int, stop: int) -> list[Place]:
        """The places from `start` up to `stop`, counted from 0.

        They are picked by id first, so that only these rows are joined to a name.
        """
        order = (f"-{self.column}", "player_id")
        ids = list(self.standings.order_by(*order).values_list("pk", flat=True)[start:stop])
        rows = Standing.objects.filter(pk__in=ids).order_by(*order)
        fields = ("player__user__username", self.column, "tries", "player_id")
        return [Place(self.rank_of(row[1]), *row) for row in rows.values_list(*fields)]

    def page(self, number: int) -> list[Place]:
        return self.rows((number - 1) * PAGE_SIZE, number * PAGE_SIZE)


def own_standing(who: Identity, day: date) -> Standing | None:
    return Standing.objects.filter(date=day, **who.lookup("player__")).first()


class ClubPlace(NamedTuple):
    club: Club
    rank: int
    size: int
    is_tied: bool


def club_places(who: Identity, own: Standing, column: str) -> list[ClubPlace]:
    """The player's place in each club whose leaderboard this standing is on.

    It takes two queries, however many clubs there are.
    """
    clubs, score = list(clubs_of(who)), getattr(own, column)
    if not clubs or score is None:
        return []
    standings = club_standings(clubs, daily.closes_at(own.date))
    ranked = standings.filter(date=own.date, **{f"{column}__gte": 0})
    counts = ranked.values_list("player__memberships__club", column).annotate(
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
    """A member's first attempt at the day's Daily, if it is on the club's leaderboard."""
    if not Leaderboard(day, "first_score", club).standings.filter(player_id=player_id).exists():
        return None
    return first_attempt(Game.objects.filter(player_id=player_id), day)


def has_result(club: Club, player_id: int, day: date) -> bool:
    """Whether the member's day counts in the club, at least in its week or month."""
    standings = club_standings([club], max(period.closes_at for period in periods_of(day)))
    return standings.filter(player_id=player_id, date=day, best_score__gte=0).exists()
