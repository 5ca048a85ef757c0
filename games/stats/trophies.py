"""A player's shelf, worked out from the feats of their games. No trophy is stored."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Min, Q, QuerySet

from games.core import counting
from games.models import Game, GameQuerySet
from games.models.game import end_column
from games.rules import daily
from games.solver.trophies import TROPHIES, Feat, Trophy


class Earned(NamedTuple):
    game: UUID
    at: datetime


class Shelf(NamedTuple):
    earned: dict[Trophy, Earned]  # in the table's order
    is_whole: bool  # False while older games wait to be checked

    def won_in(self, game: Game) -> list[Trophy]:
        return [trophy for trophy, earned in self.earned.items() if earned.game == game.uuid]


def shelf(games: GameQuerySet, now: datetime) -> Shelf:
    """Finds each trophy's game: the first to end of those that meet its rule.

    While any game waits to be checked the shelf is empty, since that one may have come first.
    """
    if games.filter(feats=None).exists():
        return Shelf({}, is_whole=False)
    counted = games.filter(counting.on_unknown_dice(), feats__gt=0)
    counted = counted.annotate(end=end_column()).filter(end__lte=now)
    # Thousands of games have only a few hundred different sets of feats.
    kinds = list(counted.values_list("feats").annotate(games=Count("*"), first=Min(end_column())))
    firsts = {
        feat: min(ends)
        for feat in Feat
        if (ends := [first for feats, _, first in kinds if feats & feat.value])
    }
    early = _in_order(counted.filter(Q(end__in=set(firsts.values()))), "feats") if firsts else []
    earned = {
        trophy: next(Earned(uuid, end) for uuid, end, feats in early if feats & trophy.feat.value)
        for trophy in TROPHIES
        if trophy.times == 1 and trophy.feat in firsts
    }
    for trophy in TROPHIES:
        counts = {feats: count for feats, count, _ in kinds if feats & trophy.feat.value}
        if 1 < trophy.times <= sum(counts.values()) and not trophy.in_a_row:
            for row in _in_order(counted.filter(feats__in=counts))[trophy.times - 1 : trophy.times]:
                earned[trophy] = Earned(*row)
    if Feat.DAILY in firsts:
        earned |= dict(_day_streak_trophies(counted))
    in_order = {trophy: earned[trophy] for trophy in TROPHIES if trophy in earned}
    return Shelf(in_order, is_whole=True)


def owners_shelf(game: Game, now: datetime) -> Shelf:
    return shelf(Game.objects.filter(player=game.player_id), now)


def _in_order(counted: GameQuerySet, *columns: str) -> QuerySet[Game, tuple[Any, ...]]:
    return counted.order_by("end", "pk").values_list("uuid", "end", *columns)


def _day_streak_trophies(counted: GameQuerySet) -> Iterator[tuple[Trophy, Earned]]:
    """Yields each trophy for days in a row, with the Daily that completed the run."""
    waiting = [trophy for trophy in TROPHIES if trophy.in_a_row]
    ends = {}
    for uuid, end, feats, day in _in_order(counted.filter(date__isnull=False), "feats", "date"):
        if feats & Feat.DAILY.value:
            ends[day] = [end]
            if waiting and daily.streak(ends, end) >= waiting[0].times:
                yield waiting.pop(0), Earned(uuid, end)
