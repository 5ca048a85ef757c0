"""The costs that a player's skill rests on."""

from typing import NamedTuple

from games.core.counting import choices_counted
from games.models import Game, GameQuerySet
from games.solver.skill import Level, level_of

WINDOW = 50  # games


class Costs(NamedTuple):
    """What each game's choices cost, in three runs of games."""

    recent: list[float]
    earlier: list[float]  # the run before that
    first: list[float]  # the player's first, if those are older still


def counted(games: GameQuerySet) -> GameQuerySet:
    """The reviewed games whose choices count, newest first."""
    return games.filter(choices_counted(), review__isnull=False).order_by("-started_at", "-pk")


def costs(games: GameQuerySet) -> Costs:
    rows = counted(games).values_list("review__cost", flat=True)
    latest = list(rows[: 3 * WINDOW])
    older = latest[2 * WINDOW :]
    first = list(rows.reverse()[:WINDOW]) if len(older) == WINDOW else older
    return Costs(latest[:WINDOW], latest[WINDOW : 2 * WINDOW], first)


def level_reached_with(game: Game) -> Level | None:
    """The level that this game has just lifted its player to, if they never had it before."""
    rows = counted(Game.objects.filter(player=game.player_id)).values_list("pk", "review__cost")
    latest = list(rows[: WINDOW + 1])
    level = level_of([cost for _, cost in latest[:WINDOW]])
    before = level_of([cost for pk, cost in latest if pk != game.pk][:WINDOW])
    if level is None or (before and before >= level):
        return None
    past = [cost for pk, cost in rows.all() if pk != game.pk]
    held = (level_of(past[start : start + WINDOW]) for start in range(len(past)))
    return None if any(each and each >= level for each in held) else level
