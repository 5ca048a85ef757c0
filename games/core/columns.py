"""What is copied from a game's state into rows. All of it can be rebuilt from the log."""

from typing import Any

from games.models import Game, Move
from games.models.move import to_digits
from games.rules import Kind, LogEntry, State, tally
from games.solver.review import SeatReview, has_review, review_seat
from games.solver.trophies import Played, feats_of


def copied_columns(game: Game, state: State, log: list[LogEntry]) -> dict[str, Any]:
    """The columns of `Game` that are copied from its log, with the values that they should hold."""
    return {
        "log_length": len(log),
        "logged_status": state.logged_status.value,
        "last_move_at": log[-1].at if log else game.started_at,
        "logged_end": state.logged_end,
        "deadline": state.deadline,
        "coached": state.coached,
        "winners": tally.winners(state),
        **seat_figures(state, game.own_seat),
    }


def seat_figures(state: State, seat: int | None) -> dict[str, Any]:
    """The copied columns that depend on which seat is the owner's."""
    rivals = state.totals
    score = 0 if seat is None else rivals.pop(seat)
    return {
        "score": score,
        "rival_score": max(rivals, default=None),
        "yachts": tally.yachts(state, seat),
        "streaks": list(tally.streaks(state, seat)),
        "points": tally.points_by_category(state, seat),
        "faces": tally.faces_rolled(state, seat),
    }


def differing(row: object, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if getattr(row, name) != value}


def assign(row: object, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(row, name, value)


def move_for(game: Game, sequence: int, before: State, entry: LogEntry) -> Move:
    return Move(
        game=game,
        sequence=sequence,
        kind=str(entry.kind),
        at=entry.at,
        turn=len(before.turns),
        seat=before.seat,
        roll=len(before.rolls) + (entry.kind == Kind.ROLL),
        held=to_digits(entry.held),
        dice=to_digits(entry.dice),
        category=entry.category,
        points=entry.points,
    )


def own_review(game: Game, state: State) -> SeatReview | None:
    """The review that the game should have stored: of its owner's seat, once it is finished."""
    if game.own_seat is None or not has_review(state):
        return None
    return review_seat(state, game.own_seat)


def feats_for(game: Game, state: State, review: SeatReview | None) -> int:
    """The feats that the game should have stored."""
    return feats_at_cost(game, state, review.cost if review else None)


def feats_at_cost(game: Game, state: State, cost: float | None) -> int:
    if game.own_seat is None:
        return 0
    return feats_of(Played(state, cost, game.date, game.started_at, game.own_seat))
