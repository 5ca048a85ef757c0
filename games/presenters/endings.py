"""The end of a game: the result, and what to do next."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NotRequired, TypedDict

from django.urls import reverse

from games.models import Game, Removal
from games.policies import counting, disclosure
from games.presenters import story
from games.presenters.records import attempt_name
from games.queries.bests import best_score
from games.queries.daily import marks_of, removal_of
from games.rules import Status, daily
from games.solver.marks import Marks

if TYPE_CHECKING:
    from games.presenters.board import Board


class Ending(TypedDict):
    headline: str
    is_new_best: bool
    has_review: bool
    seed: str | None
    lines: list[story.Line]
    is_guest: bool
    removal: Removal | None
    play_again: str
    share: NotRequired[str]


def ending(board: "Board", absolute: Callable[[str], str]) -> Ending:
    game, state = board.game, board.state
    assert game is not None
    finished = board.status is Status.FINISHED
    past_day = None if game.date == daily.day_of(board.now) else game.date
    found = Ending(
        headline=_headline(board),
        is_new_best=finished and _is_new_best(board, game),
        has_review=not disclosure.why_no_review(game),
        seed=disclosure.shown_seed(game, board.now),
        lines=list(story.lines(state, board.names)),
        is_guest=not board.who.user_id,
        removal=removal_of(game),
        play_again=board.addresses.play(state.mode, past_day),
    )
    if game.date and finished:
        verdict = against_marks(game.score, marks_of(game.date))
        attempt = attempt_name(game.is_in_time(board.now), game.is_replay).lower()
        link = absolute(reverse("daily_board", args=[game.date]))
        found["headline"] = verdict
        found["share"] = f"Yacht Dice Daily {game.date}, {attempt}\n{verdict}\n{link}"
    return found


def against_marks(score: int, marks: Marks) -> str:
    over, short = score - marks.par, marks.perfect - score
    par = f"{abs(over)} {'over' if over > 0 else 'under'} par" if over else "level with par"
    return f"{score}: {par}, {f'{short} short of perfect' if short else 'a perfect game'}"


def _headline(board: "Board") -> str:
    totals, leader = board.state.totals, board.state.leader
    if board.status is Status.ABANDONED:
        return f"Abandoned at {' to '.join(map(str, totals))}"
    if not board.names:
        return f"{'Time! ' if board.state.mode.timed else ''}You scored {totals[0]}"
    if leader is None:
        return f"A draw at {totals[0]} each"
    return f"{board.names[leader]} wins, {max(totals)} to {min(totals)}"


def _is_new_best(board: "Board", game: Game) -> bool:
    """Whether it beats every other game. A mode's only game has nothing to beat."""
    if counting.why_apart(game) or counting.why_never_best(game):
        return False
    to_beat = best_score(board.who, game.mode_rules, board.now, besides=game)
    return to_beat is not None and game.score > to_beat
