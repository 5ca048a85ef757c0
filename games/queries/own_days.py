"""A player's Dailies over the days: results, games left open, and the streak."""

from datetime import date, datetime
from typing import NamedTuple

from games.core import counting
from games.core.games import first_attempt, games_of
from games.models import Game, GameQuerySet, Identity
from games.queries.daily import DayResult, own_results
from games.rules import Status, daily


class OwnDays(NamedTuple):
    results: dict[date, DayResult]
    open_days: set[date]
    last_chance: Game | None  # yesterday's, unfinished and still in time


def last_chance(who: Identity, now: datetime) -> Game | None:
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
    return OwnDays(own_results(who), set(waiting.dates("date", "day")), last_chance(who, now))


def streak(results: dict[date, DayResult], unfinished: Game | None, now: datetime) -> int:
    """How many days in a row the player has finished the Daily in time.

    `unfinished` is their `last_chance` game, which keeps the streak alive while it lasts.
    """
    played = {day for day, result in results.items() if result.in_time}
    return daily.streak(played, daily.day_of(now), in_play=unfinished.date if unfinished else None)


def days_result(games: GameQuerySet, day: date, now: datetime) -> Game | None:
    """The game to show for a day already played: the first attempt, or else the best finished."""
    finished = games.finished(now)
    return first_attempt(finished, day) or finished.filter(date=day).order_by("-score").first()
