"""The lines above the board that only a game's end can change."""

from datetime import timedelta
from typing import TYPE_CHECKING, NotRequired, TypedDict

from games.queries import bests
from games.rules import daily, fingerprint

if TYPE_CHECKING:
    from games.presenters.board import Board


class Records(TypedDict):
    best: int | None
    fingerprint: str
    # The rest are a Daily's.
    is_today: NotRequired[bool]
    next_in: NotRequired[timedelta]
    first: NotRequired[int | None]
    day_best: NotRequired[int | None]
    attempt: NotRequired[str]


def records(board: "Board") -> Records:
    game, now = board.game, board.now
    found = Records(
        best=bests.best_score(board.who, board.state.mode, now),
        fingerprint=fingerprint(game.seed) if game else "",
    )
    if board.day is None:
        return found
    scores, is_today = bests.day_scores(board.who, board.day, now), board.day == daily.day_of(now)
    if game:
        attempt = attempt_name(game.is_in_time(now), game.is_replay)
    else:
        attempt = attempt_name(is_today, is_replay=scores.has_tried)
    return {
        **found,
        "is_today": is_today,
        "next_in": daily.time_to_next(now),
        "first": scores.first,
        "day_best": scores.best,
        "attempt": attempt,
    }


def attempt_name(in_time: bool, is_replay: bool) -> str:
    if not in_time:
        return "Unranked"
    return "Replay" if is_replay else "First attempt"
