"""Work that nothing waits for, which `yacht serve` does in the background."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, cast

from django.core.cache import cache

from games.accounts import device_links
from games.accounts.deletion import (
    delete_expired_guests,
    finish_deleting_players,
    has_deleted_players,
)
from games.challenges.services import delete_deserted
from games.clubs.services import finish_deleting_clubs, has_deleted_clubs
from games.core.deleting import left_for_later
from games.history.own_seat import give_default_seats, has_games_awaiting_a_seat
from games.history.services import finish_imports, has_imports
from games.lib import time
from games.lib.cache import Cache
from games.lib.write_queue import queued_writes
from games.moderation.services import fill_evidence, has_games_without_evidence
from games.play import claims
from games.review.services import fill_older_reviews, has_older_reviews
from games.rules import daily
from games.stats.services import fill_feats, has_games_without_feats
from games.web.sessions import SessionStore


class Chore(NamedTuple):
    """One piece of background work, done in short steps.

    It must be safe to run in several processes at once, and to kill at any moment.
    """

    label: str  # of the count of steps done
    has_work: Callable[[], bool]  # asked at every start, so it must be quick
    steps: Callable[[], Iterator[None]]  # yields after each short step


_DELETIONS = [
    Chore("Steps to finish deleting players", has_deleted_players, finish_deleting_players),
    Chore("Steps to finish deleting clubs", has_deleted_clubs, finish_deleting_clubs),
]
_IMPORTS = Chore("Steps to finish imports", has_imports, finish_imports)
_SEATS = [
    Chore("Copies handed out", claims.has_promises_due, claims.keep_promises),
    Chore("Games given their owner's seat", has_games_awaiting_a_seat, give_default_seats),
]
CHORES = [  # the quickest first: the last three run the solver on each game
    *_DELETIONS,
    *_SEATS,
    Chore("Older games checked for trophies", has_games_without_feats, fill_feats),
    _IMPORTS,
    Chore("Games weighed for evidence", has_games_without_evidence, fill_evidence),
    Chore("Older reviews filled in", has_older_reviews, fill_older_reviews),
]


def waiting() -> list[Chore]:
    return [chore for chore in CHORES if chore.has_work()]


def finish_deletions() -> None:
    _finish(_DELETIONS)


def _finish(chores: list[Chore]) -> None:
    for chore in chores:
        for _ in chore.steps():
            pass


def rest(seconds: float) -> None:
    """Sleeps, but only until a request in this process leaves work to finish."""
    left_for_later.wait(seconds)
    left_for_later.clear()


@queued_writes()
def clean_up() -> int:
    """Deletes expired sessions, counts, links and guests. Returns how many guests went."""
    SessionStore.clear_expired()
    cast(Cache, cache).clear_expired()  # its keys hold clients' addresses
    device_links.delete_expired_links()
    claims.delete_spent_claims()
    guests = delete_expired_guests()
    finish_deletions()
    delete_deserted()
    return guests


@queued_writes()
def clean_up_if_due() -> None:
    """Finishes what requests have left, and cleans up once a day.

    Of all workers and instances, the first to ask cleans up.
    """
    _finish([*_DELETIONS, *_SEATS, _IMPORTS])
    if cache.add(f"cleanup:{time.today()}", True, daily.DAY.total_seconds()):
        clean_up()
