"""Rush's clock, as a value. The time is always passed in."""

from datetime import datetime, timedelta
from typing import NamedTuple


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
