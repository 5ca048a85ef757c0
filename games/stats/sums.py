"""A player's games added up: the latest sound `Subtotal`, plus the few games started after it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from django.db.models import Max, Q, QuerySet
from django.utils.timezone import get_current_timezone_name

from games.models import Game, GameQuerySet, Subtotal
from games.models.game import end_column, has_status
from games.rules import Status
from games.stats import days, queries, tallies, trophies


@dataclass(frozen=True)
class Sums:
    """Each sum is worked out when it is first asked for. Days are in the visitor's zone."""

    player_id: int | None
    base: Subtotal | None
    rest: GameQuerySet  # the games to add to it, in the order started
    now: datetime

    @classmethod
    def of(cls, player_id: int | None, now: datetime) -> Self:
        return cls.after(player_id, _latest_sound(subtotals_of(player_id), now), now)

    @classmethod
    def up_to(cls, game: Game, now: datetime) -> Self:
        """Adds up the owner's games that ended before this one, and this one."""
        end = game.ended_at(now)
        base = _latest_sound(subtotals_of(game.player_id).filter(last_end__lt=end), now)
        rest = cls.after(game.player_id, base, now).rest.alias(end=end_column())
        ended = Q(end__lt=end) | Q(end=end, pk__lte=game.pk)
        return cls(game.player_id, base, rest.filter(ended, started_at__lte=end), now)

    @classmethod
    def after(cls, player_id: int | None, base: Subtotal | None, now: datetime) -> Self:
        games = Game.objects.filter(player=player_id).order_by("started_at", "pk")
        if base:
            games = games.filter(started_at__gte=base.last_start)
            games = games.exclude(started_at=base.last_start, pk__lte=base.last_id)
        return cls(player_id, base, games, now)

    def _stored(self, name: str) -> dict[str, Any]:
        stored: dict[str, Any] = self.base.sums[name] if self.base else {}
        return stored

    @cached_property
    def totals(self) -> dict[str, queries.Totals]:
        return queries.add_totals(self._stored("totals"), self.rest, self.now)

    @cached_property
    def days(self) -> dict[str, days.Day]:
        return days.add_days(self._stored("days"), self.rest, self.now)

    @cached_property
    def daily_ends(self) -> dict[str, list[str]]:
        return days.add_daily_ends(self._stored("daily_ends"), self.rest)

    @cached_property
    def feats(self) -> trophies.Feats:
        return trophies.add_feats(self._stored("feats"), self.rest, self.now)

    @cached_property
    def tallies(self) -> dict[str, tallies.Tally]:
        return tallies.add_tallies(self._stored("tallies"), self.rest)

    @cached_property
    def shelf(self) -> trophies.Shelf:
        """The trophies. It is empty while any game waits to be checked, as that may come first."""
        if Game.objects.filter(player=self.player_id, feats=None).exists():
            return trophies.Shelf({}, is_whole=False)
        return trophies.Shelf(trophies.earned(self.feats), is_whole=True)

    def subtotal(self, count: int) -> Subtotal:
        """An unsaved subtotal that goes so many games past the base."""
        base, last = self.base, self.rest[count - 1]
        games = self.rest.filter(started_at__lte=last.started_at)
        games = games.exclude(started_at=last.started_at, pk__gt=last.pk)
        # Read first, so that a move made while the rest is read outdates the subtotal.
        open_games = _standing(games.with_status(Status.PLAYING, self.now), self.now)
        ended = games.exclude(has_status(Status.PLAYING, self.now))
        ends = [ended.aggregate(end=Max(end_column()))["end"], base and base.last_end]
        sums = Sums(self.player_id, base, games, self.now)
        return Subtotal(
            player_id=last.player_id,
            zone=get_current_timezone_name(),
            games=count + (base.games if base else 0),
            last_start=last.started_at,
            last_id=last.pk,
            last_end=max(filter(None, [*ends, last.started_at])),
            open_games=open_games | (base.open_games if base else {}),
            sums={name: getattr(sums, name) for name in _STORED},
        )


_STORED = ("totals", "days", "daily_ends", "feats", "tallies")


def subtotals_of(player_id: int | None) -> QuerySet[Subtotal]:
    """The player's subtotals in the visitor's zone, the latest first."""
    rows = Subtotal.objects.filter(player=player_id, zone=get_current_timezone_name())
    return rows.order_by("-games")


def is_outdated(subtotal: Subtotal, now: datetime) -> bool:
    """Whether one of its open games has moved on. So no move needs to write to a subtotal."""
    was = subtotal.open_games
    return bool(was) and was != _standing(Game.objects.filter(pk__in=was), now)


def _latest_sound(subtotals: QuerySet[Subtotal], now: datetime) -> Subtotal | None:
    while (latest := subtotals.first()) and is_outdated(latest, now):
        subtotals = subtotals.filter(games__lt=latest.games)
    return latest


def _standing(games: GameQuerySet, now: datetime) -> dict[str, list[Any]]:
    """What can change in an open game. A Rush ends, and seats are set, without a move."""
    columns = ("log_length", "logged_status", "deadline", "mode", "card", "own_seat")
    return {
        str(game.pk): [game.log_length, game.status(now), game.mode, game.card, game.own_seat]
        for game in games.only(*columns)
    }
