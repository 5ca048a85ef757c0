"""Ranks by score, for seats, leaderboards and challenges alike."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate


class Ranks:
    """Ranks any score against others. Equal scores share a rank: 9, 7, 7, 5 rank 1, 2, 2, 4."""

    def __init__(self, scores: Iterable[int] | Mapping[int, int]) -> None:
        """Takes the scores, or how many players have each score."""
        self._counts = Counter(scores)
        self._scores = sorted(self._counts)
        self._at_or_below = [0, *accumulate(map(self._counts.__getitem__, self._scores))]

    @property
    def size(self) -> int:
        return self._at_or_below[-1]

    def of(self, score: int) -> int:
        """Returns the rank that the score holds among them, or would hold if it joined them."""
        return 1 + self.size - self._at_or_below[bisect_right(self._scores, score)]

    def is_shared(self, score: int) -> bool:
        return self._counts[score] > 1
