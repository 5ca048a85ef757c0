"""Ranks by score, for seats, leaderboards, tables and challenges alike."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping


class Ranks:
    """Ranks any score against a field. Equal scores share a rank: 9, 7, 7, 5 rank 1, 2, 2, 4."""

    def __init__(self, scores: Iterable[int] | Mapping[int, int]) -> None:
        """Takes the field's scores, or how many players have each score."""
        self._counts = Counter(scores)
        self._ascending = sorted(self._counts.elements())

    @property
    def size(self) -> int:
        return len(self._ascending)

    def of(self, score: int) -> int:
        """Returns the rank that the score holds in the field, or would hold if it joined it."""
        return 1 + self.size - bisect_right(self._ascending, score)

    def is_shared(self, score: int) -> bool:
        return self._counts[score] > 1
