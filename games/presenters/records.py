"""The lines above the board that only a game's end can change."""

from typing import Any

from games.models import Game
from games.presenters.board import Board
from games.queries.games import best_game
from games.rules import daily, fingerprint


def records(board: Board) -> dict[str, Any]:
    games = Game.objects.of(board.who).filter(mode=board.state.mode.key)
    best = best_game(games.filter(is_replay=False), board.now)
    found: dict[str, Any] = {
        "best": best.score if best else None,
        "fingerprint": fingerprint(board.game.seed) if board.game else "",
    }
    if board.day:
        of_the_day = games.filter(date=board.day)
        first = of_the_day.finished(board.now).filter(is_replay=False).first()
        day_best = best_game(of_the_day, board.now)
        is_today = board.day == daily.day_of(board.now)
        if board.game:
            attempt = attempt_name(board.game.is_in_time(board.now), board.game.is_replay)
        else:
            attempt = attempt_name(is_today, is_replay=of_the_day.exists())
        found |= {
            "is_today": is_today,
            "next_in": daily.time_to_next(board.now),
            "first": first.score if first else None,
            "day_best": day_best.score if day_best else None,
            "attempt": attempt,
        }
    return found


def attempt_name(in_time: bool, is_replay: bool) -> str:
    if not in_time:
        return "Unranked"
    return "Replay" if is_replay else "First attempt"
