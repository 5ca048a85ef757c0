"""The end of a game: the result, and what to do next."""

from collections.abc import Callable
from typing import Any

from django.urls import reverse

from games.models import Game, Removal
from games.presenters import story
from games.presenters.board import Board
from games.presenters.records import attempt_name
from games.queries.daily import marks_of
from games.queries.games import best_game
from games.rules import Status
from games.solver.marks import Marks
from games.solver.review import has_review


def ending(board: Board, absolute: Callable[[str], str]) -> dict[str, Any]:
    game, state = board.game, board.state
    assert game is not None
    finished = board.status is Status.FINISHED
    found: dict[str, Any] = {
        "headline": _headline(board),
        "is_new_best": finished and _is_new_best(board, game),
        "has_review": has_review(state),
        "lines": list(story.lines(state, board.names)),
        "is_guest": not board.who.user_id,
    }
    if game.date:
        found["removal"] = Removal.objects.in_force().filter(game=game).first()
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


def _headline(board: Board) -> str:
    totals, leader = board.state.totals, board.state.leader
    if board.status is Status.ABANDONED:
        return f"Abandoned at {' to '.join(map(str, totals))}"
    if not board.names:
        return f"{'Time! ' if board.state.mode.timed else ''}You scored {totals[0]}"
    if leader is None:
        return f"A draw at {totals[0]} each"
    return f"{board.names[leader]} wins, {max(totals)} to {min(totals)}"


def _is_new_best(board: Board, game: Game) -> bool:
    """It takes another score to beat, so a mode's only game is not one."""
    if game.coached or game.is_replay:
        return False
    like_it = Game.objects.of(board.who).filter(mode=game.mode, is_replay=False)
    rival = best_game(like_it.exclude(pk=game.pk), board.now)
    return rival is not None and game.score > rival.score
