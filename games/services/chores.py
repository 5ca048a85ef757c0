"""Work that may take long and that nothing waits for. `yacht serve` does it in the background."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from games.moderation.services import fill_evidence, has_games_without_evidence
from games.review.services import fill_older_reviews, has_older_reviews
from games.stats.services import fill_feats, has_games_without_feats


class Chore(NamedTuple):
    """One piece of background work, done in short steps.

    It must be safe to run in several processes at once, and to kill at any moment.
    """

    label: str  # of the count of steps done
    has_work: Callable[[], bool]  # asked at every start, so it must be quick
    steps: Callable[[], Iterator[None]]  # yields after each short step


CHORES = [
    Chore("Games weighed for evidence", has_games_without_evidence, fill_evidence),
    Chore("Older reviews filled in", has_older_reviews, fill_older_reviews),
    Chore("Older games checked for trophies", has_games_without_feats, fill_feats),
]


def waiting() -> list[Chore]:
    return [chore for chore in CHORES if chore.has_work()]
