"""A day's page: the viewer's place, their calendar, and the day's turns once it has closed."""

from calendar import Calendar
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from itertools import zip_longest
from typing import Any, NamedTuple, NotRequired, TypedDict

from django.core.paginator import Paginator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.core import counting, membership
from games.core.games import first_attempt, games_of, targets_of, waiting_game
from games.core.membership import is_host
from games.daily import queries
from games.daily.leaderboards import PAGE_SIZE, Leaderboard, Place
from games.daily.places import LATENESS, own_place
from games.daily.queries import DayResult, day_streak, days_result, own_days, own_results
from games.daily.turn_summaries import turn_summaries
from games.lib.formatting import listed
from games.models import Club, Game, GameQuerySet, Identity, Standing
from games.review.side_by_side import gap_to_best_play
from games.rules import CLASSIC, MODES, Dice, Status, daily
from games.rules.translation import StandIn, translated
from games.solver.par import Targets, perfect_game
from games.web import charts, story


class LastChance(NamedTuple):
    """Yesterday's Daily, while it can still be finished in time."""

    game: Game
    closes_at: datetime
    left: timedelta
    streak: int  # 0 unless it depends on this game


def last_chance(who: Identity, now: datetime) -> LastChance | None:
    game = queries.last_chance_game(who, now)
    if game is None or game.date is None:
        return None
    closes_at = daily.closes_at(game.date)
    results = own_results(who)
    kept, without = (day_streak(results, each, closes_at) for each in (game, None))
    return LastChance(game, closes_at, closes_at - now, kept if kept > without else 0)


TOP_PLACES, NEIGHBOURS = 5, 2


class Square(NamedTuple):
    day: date | None  # None pads the month's first and last weeks
    exists: bool = False
    result: DayResult | None = None
    is_open: bool = False  # a game of it is unfinished
    is_removed: bool = False  # an admin took the score that it shows off the leaderboard


class Listing(TypedDict):
    places: list[Place]
    size: int
    nearby: NotRequired[list[Place]]  # around the viewer, when that is further down
    own: NotRequired[Place]


def day_page(
    who: Identity, day: date, tab: str, number: int | None, now: datetime, club: Club | None
) -> dict[str, Any]:
    """Builds a day's page. With no page `number`, it lists the top places and the viewer's."""
    first, best = Leaderboard.both(day, club)
    leaderboard, own = best if tab == "best" else first, first.own(who)
    page = Paginator(range(leaderboard.size), PAGE_SIZE).get_page(number) if number else None
    shown = _listing(leaderboard, page.number, own) if page else abridged(leaderboard, own)
    days, targets, is_closed = own_days(who, now), targets_of(day), daily.is_closed(day, now)
    set_asides = list(membership.set_asides(club, day)) if club else []
    removed = [each.game for each in queries.own_removals(who) if each.game]
    counted = own.first_score if own and own.shown else None
    return {
        **own_day(games_of(who), day, targets, now),
        "club": club,
        "is_host": club is not None and is_host(who, club),
        "set_asides": set_asides,
        "is_set_aside": any(each.player.user_id == who.user_id for each in set_asides),
        "day": day,
        "day_before": _if_exists(day - daily.DAY, now),
        "day_after": _if_exists(day + daily.DAY, now),
        "is_today": day == daily.day_of(now),
        "is_closed": is_closed,
        "closes_at": daily.closes_at(day),
        "next_at": daily.next_opens_at(now),
        "next_in": daily.time_to_next(now),
        "targets": targets,
        "tab": tab,
        "listing": shown,
        "is_abridged": not page and len(shown["places"]) < leaderboard.size,
        "page": page,
        "place": own_place(leaderboard, own),
        "is_guest": not who.user_id,
        "removals": queries.own_removals_on(who, day),
        "last_chance": last_chance(who, now),
        "month": month(day, days.results, now, days.open_days, days.last_chance, removed),
        "result": days.results.get(day),
        "result_game": days_result(games_of(who), day, now) if day in days.results else None,
        "histogram": charts.histogram(first.scores, counted) if first.size else None,
        "turns": turns(first) if is_closed else [],
    }


def _if_exists(day: date, now: datetime) -> date | None:
    return day if daily.exists(day, now) else None


def _listing(leaderboard: Leaderboard, page: int, own: Standing | None) -> Listing:
    return _with_own(leaderboard, leaderboard.page(page), [], own)


def abridged(leaderboard: Leaderboard, own: Standing | None) -> Listing:
    score = getattr(own, leaderboard.column) if own else None
    index = leaderboard.index_of(score, own.player_id) if own and score is not None else 0
    start, stop = index - NEIGHBOURS, index + NEIGHBOURS + 1
    if start <= TOP_PLACES:
        return _with_own(leaderboard, leaderboard.rows(0, max(stop, 2 * TOP_PLACES)), [], own)
    return _with_own(
        leaderboard, leaderboard.rows(0, TOP_PLACES), leaderboard.rows(start, stop), own
    )


def _with_own(
    leaderboard: Leaderboard, places: list[Place], nearby: list[Place], own: Standing | None
) -> Listing:
    score = getattr(own, leaderboard.column) if own else None
    found: Listing = {"places": places, "nearby": nearby, "size": leaderboard.size}
    if own and score is not None:
        found["own"] = Place(
            leaderboard.rank_of(score),
            StandIn(gettext_noop("You")),
            score,
            own.tries,
            own.player_id,
        )
    return found


def own_day(games: GameQuerySet, day: date, targets: Targets, now: datetime) -> dict[str, Any]:
    """How the viewer's own day stands, and why, if their first attempt holds no rank."""
    first, waiting = first_attempt(games, day), waiting_game(games, MODES["daily"], day, now)
    has_ended = first and first.logged_status != Status.PLAYING
    found: dict[str, Any] = {"waiting": waiting, "first_attempt": first if has_ended else None}
    if first and first.logged_status == Status.ABANDONED:
        found["verdict"] = _("You quit your first attempt, so it isn’t ranked.")
    elif first and first.logged_status == Status.FINISHED:
        found["verdict"] = gap_to_best_play(first.score, targets)
        if late := first.why_late(now):
            found["unranked"] = translated(LATENESS[late])
    return found


def month(
    day: date,
    results: dict[date, DayResult],
    now: datetime,
    open_days: Collection[date],
    unfinished: Game | None,
    removed: Iterable[Game],
) -> dict[str, Any]:
    struck = {game.date for game in removed if _is_on_the_calendar(game, results)}
    weeks = [
        [
            Square(
                each, daily.exists(each, now), results.get(each), each in open_days, each in struck
            )
            if each.month == day.month
            else Square(None)
            for each in week
        ]
        for week in Calendar().monthdatescalendar(day.year, day.month)
    ]
    first = day.replace(day=1)
    return {
        "weeks": weeks,
        "earlier": _if_exists(first - daily.DAY, now),
        "later": _if_exists((first + 31 * daily.DAY).replace(day=1), now),
        "streak": day_streak(results, unfinished, now),
    }


def _is_on_the_calendar(game: Game, results: dict[date, DayResult]) -> bool:
    """Whether its day shows this game's score: the first attempt's, or else the best."""
    result = results.get(game.date) if game.date else None
    is_shown_replay = result and result.first is None and result.best == game.score
    return counting.is_first_attempt(game) or bool(is_shown_replay)


def turns(first_attempts: Leaderboard) -> list[dict[str, Any]]:
    found, total = [], 0
    perfect, summaries = perfect_game(first_attempts.day), turn_summaries(first_attempts)
    for turn, others in zip_longest(perfect, summaries):
        total += turn.points
        line: dict[str, Any] = {"turn": turn, "throws": story.throws(turn.rolls), "total": total}
        if others:
            line["keeps"] = [(_keep_words(keep), share) for keep, share in others.keeps]
            line["categories"] = [
                (translated(CLASSIC.category(k).name), n) for k, n in others.categories
            ]
            line["average"] = others.average
        found.append(line)
    return found


def _keep_words(keep: Dice | None) -> str:
    if keep is None:
        return _("Score right away")
    return _("Hold %(faces)s") % {"faces": listed(keep)} if keep else _("Reroll all five")
