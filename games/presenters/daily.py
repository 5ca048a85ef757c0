"""A day's page: the viewer's place, their calendar, and the day's turns once it has closed."""

from calendar import Calendar
from datetime import date, datetime
from itertools import zip_longest
from typing import Any, NamedTuple

from games.models import GameQuerySet, Standing
from games.presenters import story
from games.presenters.endings import against_marks
from games.presenters.words import listed
from games.queries.daily import DayResult, Place, Ranking
from games.queries.field import field_turns
from games.queries.games import waiting_game
from games.rules import CLASSIC, MODES, Dice, Status, daily
from games.solver.marks import Marks, perfect_game


class Square(NamedTuple):
    day: date | None  # None pads the month's first and last weeks
    exists: bool = False
    result: DayResult | None = None


def table(ranking: Ranking, page: int, own: Standing | None) -> dict[str, Any]:
    places = ranking.page(page)
    score = getattr(own, ranking.column) if own else None
    found: dict[str, Any] = {"places": places, "size": ranking.size}
    if own and score is not None:
        found["own"] = Place(ranking.rank_of(score), "You", score, own.tries, own.player_id)
        found["own_is_ranked"] = own.shown
        found["own_is_on_page"] = any(place.player_id == own.player_id for place in places)
    return found


def own_day(games: GameQuerySet, day: date, marks: Marks, now: datetime) -> dict[str, Any]:
    """How the viewer's own day stands, and why, if their first attempt holds no rank."""
    first = games.filter(date=day, is_replay=False).first()
    found: dict[str, Any] = {"waiting": waiting_game(games, MODES["daily"], day, now)}
    if first and first.logged_status == Status.ABANDONED:
        found["verdict"] = "You abandoned your first attempt, so only your best can rank."
    elif first and first.logged_status == Status.FINISHED:
        found["verdict"] = f"Your first attempt scored {against_marks(first.score, marks)}."
        if first.joined_late:
            found["unranked"] = "it joined your account after the day had closed"
        elif not first.finished_in_time:
            found["unranked"] = "it was not begun on this day and finished before the day closed"
    return found


def month(day: date, results: dict[date, DayResult], now: datetime) -> dict[str, Any]:
    weeks = [
        [
            Square(each, daily.exists(each, now), results.get(each))
            if each.month == day.month
            else Square(None)
            for each in week
        ]
        for week in Calendar().monthdatescalendar(day.year, day.month)
    ]
    first = day.replace(day=1)
    earlier, later = first - daily.DAY, (first + 31 * daily.DAY).replace(day=1)
    played = {each for each, result in results.items() if result.in_time}
    return {
        "weeks": weeks,
        "earlier": earlier if daily.exists(earlier, now) else None,
        "later": later if daily.exists(later, now) else None,
        "streak": daily.streak(played, daily.day_of(now)),
    }


def turns(first_attempts: Ranking) -> list[dict[str, Any]]:
    found, total = [], 0
    perfect, field = perfect_game(first_attempts.day), field_turns(first_attempts)
    for turn, others in zip_longest(perfect, field):
        total += turn.points
        line: dict[str, Any] = {"turn": turn, "throws": story.throws(turn.rolls), "total": total}
        if others:
            line["keeps"] = [(_keep_words(keep), share) for keep, share in others.keeps]
            line["categories"] = [(CLASSIC.category(k).name, n) for k, n in others.categories]
            line["average"] = others.average
        found.append(line)
    return found


def _keep_words(keep: Dice | None) -> str:
    if keep is None:
        return "scored at once"
    return f"held {listed(keep)}" if keep else "rerolled all five"
