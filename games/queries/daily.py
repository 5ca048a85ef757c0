"""The Daily boards, read from standings so that a page never has to rank every game."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from games.core import counting
from games.core.membership import club_standings
from games.models import Club, Game, Identity, Player, Removal, Standing
from games.rules import Status, daily
from games.rules.ranks import Ranks

PAGE_SIZE = 50


class Place(NamedTuple):
    rank: int
    name: str
    score: int
    tries: int
    player_id: int


@dataclass
class Ranking:
    """One leaderboard of a day: first attempts or best attempts, for the site or for a club."""

    day: date
    column: str
    club: Club | None = None  # else the whole site

    @classmethod
    def both(cls, day: date, club: Club | None = None) -> tuple["Ranking", "Ranking"]:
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


def own_removals(who: Identity) -> QuerySet[Removal]:
    return Removal.objects.in_force().filter(**who.lookup("player__")).select_related("game")


def own_removals_on(who: Identity, day: date) -> QuerySet[Removal]:
    """The player's removals that affect a day: of that day's results, or of the player."""
    return own_removals(who).filter(Q(game=None) | Q(game__date=day))


def removal_of(game: Game) -> Removal | None:
    return Removal.objects.in_force().filter(game=game).first() if game.date else None


def has_opted_out(who: Identity) -> bool:
    return Player.objects.filter(listed=False, **who.lookup()).exists()


class DayResult(NamedTuple):
    first: int | None
    best: int
    in_time: bool  # some game of the day counts for the streak


def own_results(who: Identity) -> dict[date, DayResult]:
    finished = Game.objects.of(who).filter(mode="daily", logged_status=Status.FINISHED)
    results: dict[date, DayResult] = {}
    columns = ("date", "score", counting.replay_column(), "started_at", "logged_end")
    for day, score, is_replay, started_at, ended_at in finished.values_list(*columns):
        so_far = results.get(day, DayResult(None, 0, False))
        results[day] = DayResult(
            so_far.first if is_replay else score,
            max(so_far.best, score),
            so_far.in_time or daily.in_time(day, started_at, ended_at),
        )
    return results
