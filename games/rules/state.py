"""A game at one moment, Rush's clock included. The time is always passed in."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from games.rules.cards import YACHT, Category
from games.rules.dice import ROLLS_PER_TURN, Dice, Hold
from games.rules.modes import Mode
from games.rules.ranks import Ranks


class Clock(NamedTuple):
    allowance: timedelta  # the time in hand when the clock last started or stopped
    deadline: datetime | None = None  # None while stopped

    def left(self, now: datetime) -> timedelta:
        if self.deadline is None:
            return self.allowance
        # Capped, so that a server clock set back hands out no extra time.
        return max(timedelta(0), min(self.deadline - now, self.allowance))

    def started(self, now: datetime) -> "Clock":
        return Clock(self.allowance, now + self.allowance)

    def stopped(self, now: datetime) -> "Clock":
        return Clock(self.left(now))


def has_run_out(deadline: datetime | None, now: datetime) -> bool:
    """Whether a deadline has passed. Its game is then finished, though nothing is logged."""
    return deadline is not None and now >= deadline


class Status(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    ABANDONED = "abandoned"


class Roll(NamedTuple):
    held: Hold
    dice: Dice


class Turn(NamedTuple):
    seat: int
    rolls: tuple[Roll, ...]
    category: Category
    points: int

    @property
    def is_yacht(self) -> bool:
        return self.category is YACHT and self.points > 0


class State(NamedTuple):
    mode: Mode
    seed: str
    clock: Clock | None
    turns: tuple[Turn, ...] = ()  # committed
    rolls: tuple[Roll, ...] = ()  # of the turn in hand
    held: Hold = ()
    step: int = 0  # rolls and commits so far
    logged_status: Status = Status.PLAYING  # ignores a deadline that has passed: see status()
    logged_end: datetime | None = None
    hinted_step: int | None = None  # where the latest hint was given

    @property
    def deadline(self) -> datetime | None:
        return self.clock.deadline if self.clock else None

    def out_of_time(self, now: datetime) -> bool:
        return has_run_out(self.deadline, now)

    def status(self, now: datetime) -> Status:
        return Status.FINISHED if self.out_of_time(now) else self.logged_status

    def ended_at(self, now: datetime) -> datetime | None:
        return self.deadline if self.out_of_time(now) else self.logged_end

    def seconds_left(self, now: datetime) -> float | None:
        return self.clock.left(now).total_seconds() if self.clock else None

    @property
    def paused(self) -> bool:
        is_open = self.logged_status is Status.PLAYING
        return is_open and self.mode.can_pause and self.deadline is None

    @property
    def coached(self) -> bool:
        return self.hinted_step is not None

    @property
    def seat(self) -> int:
        return len(self.turns) % self.mode.seats

    @property
    def round(self) -> int:
        number = len(self.turns) // self.mode.seats + 1
        return min(number, self.mode.rounds or number)

    @property
    def dice(self) -> Dice:
        """The faces now showing. There are none until the turn's first roll."""
        return self.rolls[-1].dice if self.rolls else ()

    @property
    def rolls_left(self) -> int:
        return ROLLS_PER_TURN - len(self.rolls)

    @property
    def can_hold(self) -> bool:
        return bool(self.rolls and self.rolls_left)

    def turns_of(self, seat: int | None) -> tuple[Turn, ...]:
        return () if seat is None else self.turns[seat :: self.mode.seats]

    def filled(self, seat: int) -> dict[Category, int]:
        return {turn.category: turn.points for turn in self.turns_of(seat)}

    @property
    def totals(self) -> list[int]:
        seats = range(self.mode.seats)
        return [sum(turn.points for turn in self.turns_of(seat)) for seat in seats]

    @property
    def ranks(self) -> list[int]:
        """Each seat's rank, from 1. Equal totals share a rank."""
        return list(map(Ranks(self.totals).of, self.totals))

    @property
    def leader(self) -> int | None:
        """The seat with the highest total, or None when that is shared."""
        ranks = self.ranks
        return ranks.index(1) if ranks.count(1) == 1 else None


def new_game(mode: Mode, seed: str, now: datetime) -> State:
    return State(mode, seed, Clock(mode.time_limit).started(now) if mode.time_limit else None)
