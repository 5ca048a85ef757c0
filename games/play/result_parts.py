"""The parts of a result sheet: how the score compares, what it earned, and a Daily's place."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.accounts.pages import qr_code
from games.core import counting, disclosure, ranking
from games.core.ranking import why_visitor_unlisted
from games.core.seats import may_be_claimed, seats_of_others
from games.daily.leaderboards import Leaderboard, club_places, own_standing
from games.daily.places import LATENESS, OwnPlace, own_place
from games.daily.queries import day_streak, last_chance_game, own_results
from games.lib.names import folded
from games.models import Club, Game
from games.play import queries
from games.play.board import FIRST_ATTEMPT, BoardState
from games.review.pages import grade_of_cost
from games.review.verdicts import WholePoints, in_whole_points
from games.rules import State, Status, daily
from games.rules.modes import as_shown
from games.rules.translation import translated
from games.solver.review import review_seat
from games.solver.skill import Level
from games.solver.trophies import Trophy
from games.stats.queries import Totals
from games.stats.skill import level_reached_with
from games.stats.sums import Sums
from games.stats.tallies import Tally, key_of
from games.web.words import daily_title


class Yardstick(NamedTuple):
    name: str
    score: int
    margin: int  # by which this game passed it

    @property
    def words(self) -> str:
        if self.margin == 0:
            return _("matched")
        words = _("beaten by %(gap)d") if self.margin > 0 else _("missed by %(gap)d")
        return words % {"gap": abs(self.margin)}


class Comparison(NamedTuple):
    """How a score compares with the games before it, so that later games never change it."""

    remark: str = ""
    yardsticks: tuple[Yardstick, ...] = ()
    beat_best: bool = False


def comparison(game: Game, sums: Sums) -> Comparison:
    """Compares the game with those before it. `sums` go up to this game."""
    now = sums.now
    if counting.why_apart(game) is counting.Uncounted.NO_SEAT:
        return Comparison()
    if game.status(now) is Status.ABANDONED:
        return Comparison(_("This won’t affect your best or average."))
    if counting.why_apart(game) is counting.Uncounted.CHALLENGE:
        return Comparison(_("Challenges don’t count towards your best or average."))
    if counting.why_apart(game):
        first = _yardstick(game, _("First attempt"), queries.first_score_of_day(game, now))
        return Comparison(_("Replays don’t count towards your best or average."), first)
    before = replace(sums, rest=sums.rest.exclude(pk=game.pk))
    earlier = before.totals.get(game.mode_rules.figures_key, Totals())
    average = _yardstick(game, _("Previous average"), earlier.average)
    if counting.why_never_best(game):
        return Comparison(_("Games with hints can’t be your best."), average)
    if earlier.best is None:
        return Comparison(_("Now try to beat it."), average)
    yardsticks = _yardstick(game, _("Previous best"), earlier.best) + average
    if game.score > earlier.best:
        return Comparison(_("Your best at the time."), yardsticks, beat_best=True)
    return Comparison("", yardsticks)


def _yardstick(game: Game, name: str, figure: float | None) -> tuple[Yardstick, ...]:
    return () if figure is None else (Yardstick(name, round(figure), game.score - round(figure)),)


def luck_and_choices(game: Game) -> WholePoints | None:
    """The game's luck and cost, rounded as in its review.

    Returns None on dice that the player had already seen, where they would say little.
    """
    if disclosure.why_no_review(game) or counting.dice_were_known(game):
        return None
    stored = queries.luck_and_cost(game)
    return in_whole_points(game.score, *stored) if stored else None


class Honours(NamedTuple):
    trophies: tuple[Trophy, ...] = ()
    level: Level | None = None  # only while it is news
    tally: tuple[tuple[str, int], ...] = ()  # each seat's wins, from the second game on
    draws: int = 0


def honours(game: Game, sums: Sums, *, just_ended: bool) -> Honours:
    if game.status(sums.now) is not Status.FINISHED:
        return Honours()
    so_far = sums.tallies.get(key_of(game.names)) if game.names else None
    played, wins, draws = so_far or Tally(0, {}, 0)
    by_seat = [wins.get(folded(name), 0) for name in game.names]
    tally = zip(as_shown(game.names), by_seat, strict=True)
    return Honours(
        tuple(sums.shelf.won_in(game)),
        level_reached_with(game) if just_ended else None,
        tuple(sorted(tally, key=lambda each: -each[1])) if played > 1 else (),
        draws,
    )


class Whose(NamedTuple):
    """A seat of a shared game, and whose record it is in."""

    name: str
    is_own: bool
    is_taken: bool  # by someone else
    may_be_claimed: bool
    link: str  # that its player can claim it by

    @property
    def qr(self) -> str | None:
        return qr_code(self.link)


def whose_seats(game: Game, absolute: Callable[[str], str], now: datetime) -> list[Whose]:
    taken = seats_of_others(game)
    links = {link.seat: absolute(link.get_absolute_url()) for link in queries.live_links(game, now)}
    return [
        Whose(name, seat == game.own_seat, seat in taken, may_be_claimed(game), links.get(seat, ""))
        for seat, name in enumerate(as_shown(game.names))
    ]


# Each has its own shape, for those who cannot tell the colours apart. A better grade is 🟩.
SQUARES = {"Slip": "🟡", "Mistake": "🔶", "Blunder": "🔻"}


class DailyResult(NamedTuple):
    place: OwnPlace | None
    place_name: str
    unranked: str  # why a finished game has no place, unless an admin removed it
    streak: int
    next_in: timedelta | None  # None while today's has yet to be played
    next_at: datetime
    grades: list[str]  # of each turn
    share: str
    clubs: list[tuple[Club, OwnPlace]]
    tab: str  # of the leaderboard that those places are on, if not the first
    unlisted: ranking.Unranked | None  # why that place is only where they would stand


def daily_result(
    board: BoardState, game: Game, day: date, absolute: Callable[[str], str], *, removed: bool
) -> DailyResult:
    """Builds the Daily's part of a finished game's result sheet."""
    who, now = board.who, board.now
    first, best = Leaderboard.both(day)
    counts = not ranking.why_unranked(game, removed=removed)
    own = own_standing(who, day) if counts else None
    ranked_in = first if counting.is_first_attempt(game) else best
    place = own_place(ranked_in, own)
    in_clubs = club_places(who, own, ranked_in.column) if own else []
    results, late = own_results(who), game.why_late(now)
    grades = [] if board.damage else turn_grades(board.state)
    squares = "".join(SQUARES.get(each, "🟩") for each in grades)

    title = daily_title(day)
    if board.attempt != FIRST_ATTEMPT:
        title += f" ({translated(board.attempt)})"
    scored = ngettext("%(score)d point", "%(score)d points", game.score) % {"score": game.score}
    if place and place.is_held and ranked_in is first:
        scored = place.with_score(game.score)
    link = absolute(reverse("daily_board", args=[day]))
    return DailyResult(
        place,
        _place_name(place, game),
        translated(LATENESS[late]) if late else "",
        day_streak(results, last_chance_game(who, now), now),
        daily.time_to_next(now) if daily.day_of(now) in results else None,
        daily.next_opens_at(now),
        [each.lower() for each in grades],
        share="\n".join(filter(None, [title, scored, squares, link])),
        clubs=[
            (club, OwnPlace(rank, size, True, is_tied)) for club, rank, size, is_tied in in_clubs
        ],
        tab="" if ranked_in is first else "best",
        unlisted=why_visitor_unlisted(who) if place and not place.is_held else None,
    )


def turn_grades(state: State) -> list[str]:
    """Grades each turn by what its choices cost together, which gives away nothing of the dice."""
    costs = [0.0] * len(state.turns)
    for decision in review_seat(state, 0).decisions:
        costs[decision.round - 1] += decision.cost
    return list(map(grade_of_cost, costs))


def _place_name(place: OwnPlace | None, game: Game) -> str:
    if place and not counting.is_first_attempt(game):
        # Translators: a heading, over the place of a player's best score, such as "2nd of 9".
        return _("Your best attempt") if place.is_held else _("Your best attempt, if ranked")
    return place.label if place else ""
