"""A player's shelf, worked out from the feats of their games."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import UUID

from games.core import counting
from games.lib.formatting import instant
from games.models import Game, GameQuerySet
from games.models.game import end_column
from games.rules import daily
from games.solver.trophies import TROPHIES, Feat, Trophy

# By a feat's name, the first games to end that did it. Each is its end, id, uuid and Daily's date.
Feats = dict[str, list[list[Any]]]


class Earned(NamedTuple):
    game: UUID
    at: datetime


class Shelf(NamedTuple):
    earned: dict[Trophy, Earned]  # in the table's order
    is_whole: bool  # False while older games wait to be checked

    def won_in(self, game: Game) -> list[Trophy]:
        return [trophy for trophy, earned in self.earned.items() if earned.game == game.uuid]


def add_feats(so_far: Feats, games: GameQuerySet, now: datetime) -> Feats:
    """Adds the ended games, keeping as many for each feat as any trophy could need."""
    counted = games.filter(counting.on_unknown_dice(), feats__gt=0).annotate(end=end_column())
    counted = counted.filter(end__lte=now)
    rows: Iterable[Any] = counted.values_list("feats", "end", "pk", "uuid", "date")
    done = [(bits, [instant(end), pk, uuid.hex, str(day)]) for bits, end, pk, uuid, day in rows]
    feats = {}
    for name, feat in Feat.__members__.items():
        bit, asking = feat.value, [trophy for trophy in TROPHIES if trophy.feat is feat]
        needed = None if any(each.in_a_row for each in asking) else max(t.times for t in asking)
        added = [game for bits, game in done if bits & bit]
        feats[name] = sorted([*so_far.get(name, ()), *added])[:needed]
    return feats


def earned(feats: Feats) -> dict[Trophy, Earned]:
    """Finds each trophy's game: the first to end of those that meet its rule."""
    found = dict(_day_streak_trophies(feats))
    for trophy in TROPHIES:
        games = feats[str(trophy.feat.name)]
        if not trophy.in_a_row and len(games) >= trophy.times:
            found[trophy] = _earned_by(games[trophy.times - 1])
    return {trophy: found[trophy] for trophy in TROPHIES if trophy in found}


def _earned_by(game: list[Any]) -> Earned:
    end, _, uuid, _ = game
    return Earned(UUID(uuid), datetime.fromisoformat(end))


def _day_streak_trophies(feats: Feats) -> Iterator[tuple[Trophy, Earned]]:
    """Yields each trophy for days in a row, with the Daily that completed the run."""
    waiting, ends = [trophy for trophy in TROPHIES if trophy.in_a_row], {}
    for game in feats["DAILY"]:
        done = _earned_by(game)
        ends[date.fromisoformat(game[-1])] = [done.at]
        if waiting and daily.streak(ends, done.at) >= waiting[0].times:
            yield waiting.pop(0), done
