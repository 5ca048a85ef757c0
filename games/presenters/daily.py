"""A day's page: the viewer's place, their calendar, and the day's turns once it has closed."""

from calendar import Calendar
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from itertools import zip_longest
from typing import NamedTuple, NotRequired, TypedDict

from django.core.paginator import Page, Paginator

from games.models import Game, GameQuerySet, Identity, Removal, Standing
from games.presenters import charts, story
from games.presenters.endings import against_marks
from games.presenters.words import listed
from games.queries import daily as boards
from games.queries.daily import DayResult, Place, Ranking
from games.queries.field import field_turns
from games.queries.games import first_attempt, games_of, waiting_game
from games.rules import CLASSIC, MODES, Dice, Status, Turn, daily
from games.solver.marks import Marks, perfect_game

LATENESS = {
    daily.Late.STARTED: "it was begun after its day",
    daily.Late.FINISHED: "it was finished after the day had closed",
    daily.Late.JOINED: "it joined your account after the day had closed",
}


class Square(NamedTuple):
    day: date | None  # None pads the month's first and last weeks
    exists: bool = False
    result: DayResult | None = None


class Table(TypedDict):
    places: list[Place]
    size: int
    own: NotRequired[Place]
    own_is_ranked: NotRequired[bool]
    own_is_on_page: NotRequired[bool]


class OwnDay(TypedDict):
    waiting: Game | None
    verdict: NotRequired[str]
    unranked: NotRequired[str]


class Month(TypedDict):
    weeks: list[list[Square]]
    earlier: date | None
    later: date | None
    streak: int


class PerfectTurn(TypedDict):
    turn: Turn
    throws: list[story.Throw]
    total: int
    # What the field did, if anyone ranked.
    keeps: NotRequired[list[tuple[str, float]]]
    categories: NotRequired[list[tuple[str, float]]]
    average: NotRequired[float]


class DayPage(OwnDay):
    day: date
    is_today: bool
    is_closed: bool
    closes_at: datetime
    next_in: timedelta
    marks: Marks
    page: Page[int]
    first: Table
    best: Table
    removals: Iterable[Removal]
    month: Month
    result: DayResult | None
    histogram: charts.Histogram | None
    turns: list[PerfectTurn]


def day_page(who: Identity, day: date, number: int, now: datetime) -> DayPage:
    first, best = Ranking.both(day)
    page = Paginator(range(best.size), boards.PAGE_SIZE).get_page(number)
    own, results = boards.own_standing(who, day), boards.own_results(who)
    marks, is_closed = boards.marks_of(day), daily.is_closed(day, now)
    own_score = own.first_score if own else None
    return {
        **own_day(games_of(who), day, marks, now),
        "day": day,
        "is_today": day == daily.day_of(now),
        "is_closed": is_closed,
        "closes_at": daily.closes_at(day),
        "next_in": daily.time_to_next(now),
        "marks": marks,
        "page": page,
        "first": table(first, page.number, own),
        "best": table(best, page.number, own),
        "removals": boards.own_removals_on(who, day),
        "month": month(day, results, now),
        "result": results.get(day),
        "histogram": charts.histogram(first.scores, own_score) if first.size else None,
        "turns": turns(first) if is_closed else [],
    }


def table(ranking: Ranking, page: int, own: Standing | None) -> Table:
    places = ranking.page(page)
    score = getattr(own, ranking.column) if own else None
    found: Table = {"places": places, "size": ranking.size}
    if own and score is not None:
        found["own"] = Place(ranking.rank_of(score), "You", score, own.tries, own.player_id)
        found["own_is_ranked"] = own.shown
        found["own_is_on_page"] = any(place.player_id == own.player_id for place in places)
    return found


def own_day(games: GameQuerySet, day: date, marks: Marks, now: datetime) -> OwnDay:
    """How the viewer's own day stands, and why, if their first attempt holds no rank."""
    first = first_attempt(games, day)
    found: OwnDay = {"waiting": waiting_game(games, MODES["daily"], day, now)}
    if first and first.logged_status == Status.ABANDONED:
        found["verdict"] = "You abandoned your first attempt, so only your best can rank."
    elif first and first.logged_status == Status.FINISHED:
        found["verdict"] = f"Your first attempt scored {against_marks(first.score, marks)}."
        if late := first.why_late(now):
            found["unranked"] = LATENESS[late]
    return found


def month(day: date, results: dict[date, DayResult], now: datetime) -> Month:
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


def turns(first_attempts: Ranking) -> list[PerfectTurn]:
    found, total = [], 0
    perfect, field = perfect_game(first_attempts.day), field_turns(first_attempts)
    for turn, others in zip_longest(perfect, field):
        total += turn.points
        line: PerfectTurn = {"turn": turn, "throws": story.throws(turn.rolls), "total": total}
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
