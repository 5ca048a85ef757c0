"""A player's own Dailies: results, removals, games left open, and the streak."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from games.core import counting
from games.core.games import first_attempt, games_of
from games.models import Game, GameQuerySet, Identity, Player, Removal
from games.rules import Status, daily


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
    ends_in_time: tuple[datetime, ...]  # of the games that count for the streak


def own_results(who: Identity) -> dict[date, DayResult]:
    finished = Game.objects.of(who).filter(mode="daily", logged_status=Status.FINISHED)
    results: dict[date, DayResult] = {}
    columns = ("date", "score", counting.replay_column(), "started_at", "logged_end")
    for day, score, is_replay, started_at, ended_at in finished.values_list(*columns):
        so_far = results.get(day, DayResult(None, 0, ()))
        counted = (ended_at,) if daily.in_time(day, started_at, ended_at) else ()
        results[day] = DayResult(
            so_far.first if is_replay else score,
            max(so_far.best, score),
            so_far.ends_in_time + counted,
        )
    return results


class OwnDays(NamedTuple):
    results: dict[date, DayResult]
    open_days: set[date]
    last_chance: Game | None  # yesterday's, unfinished and still in time


def last_chance_game(who: Identity, now: datetime) -> Game | None:
    """Yesterday's unfinished Daily, if the player can still finish it in time.

    It makes no query outside the hour after midnight.
    """
    day = daily.still_open_day(now)
    if day is None:
        return None
    games = games_of(who).filter(date=day, logged_status=Status.PLAYING)
    in_time = (game for game in games.order_by(counting.replay_column()) if game.is_in_time(now))
    return next(in_time, None)


def own_days(who: Identity, now: datetime) -> OwnDays:
    waiting = games_of(who).filter(mode="daily", logged_status=Status.PLAYING)
    return OwnDays(own_results(who), set(waiting.dates("date", "day")), last_chance_game(who, now))


def day_streak(results: dict[date, DayResult], unfinished: Game | None, now: datetime) -> int:
    """How many days in a row the player has finished the Daily in time.

    `unfinished` is their `last_chance` game, which keeps the streak alive while it lasts.
    """
    ends = {day: result.ends_in_time for day, result in results.items()}
    return daily.streak(ends, now, in_play=unfinished.date if unfinished else None)


def days_result(games: GameQuerySet, day: date, now: datetime) -> Game | None:
    """The game to show for a day already played: the first attempt, or else the best finished."""
    finished = games.finished(now)
    return first_attempt(finished, day) or finished.filter(date=day).order_by("-score").first()
