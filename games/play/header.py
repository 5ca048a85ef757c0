"""The lines above the board, which only a game's end, or a day's, can change."""

from typing import Any

from games.challenges.queries import visible_challenge
from games.daily.pages import last_chance
from games.play import queries
from games.play.board import BoardState, attempt_name
from games.rules import daily, fingerprint


def header(board: BoardState) -> dict[str, Any]:
    game, now = board.game, board.now
    entered = game.challenge if game and not board.has_ended else None
    challenge = visible_challenge(board.who, entered.uuid) if entered else None
    closes_in = challenge.closes_at - now if challenge and not challenge.is_closed(now) else None
    best = queries.best_score(board.who, board.state.mode, now)
    # Without cookies, every game would seem to be the first.
    may_be_first = best is None and not (board.token or board.state.turns or board.has_ended)
    found = {
        "best": best,
        "is_first_game": may_be_first and not queries.has_other_games(board.who, game),
        "fingerprint": fingerprint(game.seed) if game else "",
        "last_chance": last_chance(board.who, now),
        "can_rank": closes_in is not None,
        "has_left_club": bool(entered and not challenge),
        "closes_in": closes_in,
    }
    if board.day is None:
        return found
    scores, is_today = queries.day_scores(board.who, board.day, now), board.day == daily.day_of(now)
    would_be = attempt_name(is_today and not board.token, is_replay=scores.has_tried)
    can_lapse = game.is_in_time(now) and not board.has_ended if game else is_today
    lapses_at = daily.closes_at(board.day) if game else daily.next_opens_at(now)
    return {
        **found,
        "is_today": is_today,
        "first": scores.first,
        "day_best": scores.best,
        "attempt": board.attempt if game else would_be,
        "lapses_in": lapses_at - now if can_lapse else None,
    }
