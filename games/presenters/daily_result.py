"""What a Daily adds to its result sheet: the place, the streak, and the text to share."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.core import counting, ranking
from games.core.ranking import why_visitor_unlisted
from games.daily.leaderboards import Leaderboard, club_places, own_standing
from games.daily.places import LATENESS, OwnPlace, own_place
from games.daily.queries import day_streak, last_chance_game, own_results
from games.models import Club, Game
from games.presenters.board_state import FIRST_ATTEMPT, BoardState
from games.review.pages import grade_of_cost
from games.rules import State, daily
from games.rules.translation import translated
from games.solver.review import review_seat
from games.web.words import daily_title

# Each has its own shape, for those who cannot tell the colours apart. A better grade is 🟩.
SQUARES = {"Slip": "🟡", "Mistake": "🔶", "Blunder": "🔻"}


class DailyResult(NamedTuple):
    place: OwnPlace | None
    place_name: str
    unranked: str  # why a finished game has no place, unless an admin removed it
    streak: int
    next_in: timedelta | None  # None while today's has yet to be played
    grades: list[str]  # of each turn
    share: str
    clubs: list[tuple[Club, OwnPlace]]
    tab: str = ""  # of the leaderboard that those places are on, if not the first
    unlisted: ranking.Unranked | None = None  # why that place is only where they would stand


def daily_result(
    board: BoardState, game: Game, day: date, absolute: Callable[[str], str], *, removed: bool
) -> DailyResult:
    """Builds the Daily's part of a finished game's result sheet."""
    who, now = board.who, board.now
    first, best = Leaderboard.both(day)
    counts = not ranking.why_unranked(game, removed=removed)
    own = own_standing(who, day) if counts else None
    ranked_in = first if counting.is_first_attempt(game) else best
    place = own_place(ranked_in, own, now)
    in_clubs = club_places(who, own, ranked_in.column) if own else []
    results, late = own_results(who), game.why_late(now)
    grades = [] if board.damage else turn_grades(board.state)
    squares = "".join(SQUARES.get(each, "🟩") for each in grades)

    title = daily_title(day)
    if board.attempt != FIRST_ATTEMPT:
        title += f" ({translated(board.attempt)})"
    scored = ngettext("%(score)d point", "%(score)d points", game.score) % {"score": game.score}
    if place and place.is_held and ranked_in is first:
        scored += f", {place.in_full}"
    link = absolute(reverse("daily_board", args=[day]))
    return DailyResult(
        place,
        _place_name(place, game),
        translated(LATENESS[late]) if late else "",
        day_streak(results, last_chance_game(who, now), now),
        daily.time_to_next(now) if daily.day_of(now) in results else None,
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
        # Translators: above the place of a player's best score, such as "2nd of 9".
        return _("Your best is") if place.is_held else _("Your best, unlisted")
    return place.label if place else ""
