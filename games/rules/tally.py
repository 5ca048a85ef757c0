"""What one seat of a game adds to its player's statistics. With no seat, that is nothing."""

from typing import NamedTuple

from games.rules.dice import FACES
from games.rules.modes import Mode
from games.rules.state import State, Status


class Streaks(NamedTuple):
    """Enough about one game's non-zero commits to carry a streak across games."""

    opening: int
    longest: int
    closing: int
    unbroken: bool


def yachts(state: State, seat: int | None) -> int:
    return sum(turn.is_yacht for turn in state.turns_of(seat))


def winners(state: State) -> int | None:
    """A bit for each seat in first place, or None unless this is a finished game with rivals."""
    if not state.mode.has_rivals or state.logged_status is not Status.FINISHED:
        return None
    return sum(1 << seat for seat, rank in enumerate(state.ranks) if rank == 1)


def points_by_category(state: State, seat: int | None) -> dict[str, int]:
    points: dict[str, int] = {}
    for turn in state.turns_of(seat):
        points[turn.category.key] = points.get(turn.category.key, 0) + turn.points
    return points


def faces_rolled(state: State, seat: int | None) -> list[int]:
    """How often each face came up. A held die is not counted again."""
    rolls = [roll for turn in state.turns_of(seat) for roll in turn.rolls]
    if state.seat == seat:
        rolls += state.rolls
    faces = [face for held, dice in rolls for die, face in enumerate(dice) if die not in held]
    return [faces.count(face) for face in FACES]


def streaks(state: State, seat: int | None) -> Streaks:
    runs = [0]
    for turn in state.turns_of(seat):
        if turn.points:
            runs[-1] += 1
        else:
            runs.append(0)
    return Streaks(runs[0], max(runs), runs[-1], unbroken=len(runs) == 1)


def run_on(mode: Mode, carried: int, game: Streaks, *, finished: bool) -> tuple[int, int]:
    """The longest run of scoring commits that reaches into a game, and the run that it passes on.

    `carried` is what the game started before it passed on. Only a finished game passes one on, and
    never a Rush, where every bank scores.
    """
    longest = max(carried + game.opening, game.longest)
    if not (finished and mode.carries_streaks):
        return longest, 0
    return longest, game.closing + (carried if game.unbroken else 0)
