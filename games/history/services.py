"""Making and withdrawing a game's read-only link, and importing a file of games."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from django.db.models import QuerySet

from games import copies
from games.core.deleting import left_for_later
from games.core.games import games_of
from games.core.seats import seat_named
from games.core.transactions import lock_again, lock_all, queued_transaction
from games.history import imports
from games.history.imports import LeftOut, Outcome
from games.history.queries import latest_import
from games.lib import time
from games.models import Game, Identity, Import, ImportBatch, Share, User
from games.rules import Refusal, Status


class NotFinished(Refusal):
    sentence = "You can only share a finished game."


@queued_transaction()
def share(game: Game) -> Share:
    """Returns the finished game's read-only link, making it if need be."""
    now = time.now()
    game = lock_again(game)
    if game.status(now) is not Status.FINISHED:
        raise NotFinished
    return Share.objects.get_or_create(game=game)[0]


@queued_transaction()
def withdraw(game: Game) -> None:
    Share.objects.filter(game=game).delete()


_STEPS_AT_ONCE = 8  # so that a small file is done by the time its page shows


class ImportUnderWay(Refusal):
    sentence = "We’re still importing your last file. Send this one when it’s done."


def start_import(user: User, data: bytes, *, ask: bool = False) -> None:
    """Stores a file's games in batches, adds the first few, and leaves the rest to the background.

    A file that is already under way only carries on. With `ask`, one that bears another player's
    name waits for `answer_import`.
    """
    export, digest = imports.read_export(data), sha256(data).hexdigest()
    with queued_transaction():
        lock_again(user)
        latest = latest_import(user)
        if not (latest and latest.is_under_way):
            is_theirs = not ask or seat_named([export.player], user.username) is not None
            fresh = {"digest": digest, "games": export.games, "outcomes": {}}
            fresh["asks_about"] = "" if is_theirs else export.player
            Import.objects.update_or_create(user=user, defaults=fresh)
            ImportBatch.objects.filter(part_of=user.pk).delete()  # of a file left unanswered
            ImportBatch.objects.bulk_create(
                ImportBatch(part_of_id=user.pk, number=number, records=records)
                for number, records in enumerate(export.batches)
            )
        elif latest.digest != digest:
            raise ImportUnderWay
    _add_first_few(user)


def answer_import(user: User, digest: str, *, add: bool) -> None:
    """Adds or forgets the file with this digest, if it still waits for an answer."""
    with queued_transaction():
        lock_again(user)
        asked = Import.objects.filter(user=user).exclude(asks_about="")
        if digest not in asked.values_list("digest", flat=True):
            return
        if add:
            asked.update(asks_about="")
        else:
            asked.delete()
    _add_first_few(user)


def _add_first_few(user: User) -> None:
    try:
        for batch in _waiting().filter(part_of=user.pk)[:_STEPS_AT_ONCE]:
            _add(batch)
    finally:
        if has_imports():
            left_for_later.set()


def _waiting() -> QuerySet[ImportBatch]:
    """The batches still to do. A file that is less far on goes first, so none waits for another."""
    batches = ImportBatch.objects.filter(part_of__asks_about="")
    return batches.select_related("part_of__user").order_by("number")


def has_imports() -> bool:
    return _waiting().exists()


def finish_imports() -> Iterator[None]:
    """Adds each waiting batch, yielding after each. It stops if another process is doing so."""
    while (batch := _waiting().first()) and _add(batch):
        yield


def _add(batch: ImportBatch) -> bool:
    """Adds a batch's games in one transaction. Returns False if another process came first."""
    user = batch.part_of.user
    checked = [_checked(record, user) for record in imports.records_in(bytes(batch.records))]
    with queued_transaction():
        if not lock_all(User.objects.filter(pk=user.pk)):
            return True  # its batches went with the account
        if not ImportBatch.objects.filter(pk=batch.pk).delete()[0]:
            return False
        latest = Import.objects.filter(user=user)
        outcomes = Counter(latest.get().outcomes)
        for each in checked:
            if isinstance(each, copies.Copy):
                each = Outcome.ADDED if copies.give(Identity(user.pk), each) else Outcome.HELD
            outcomes[each] += 1
        latest.update(outcomes=outcomes)
    return True


def _checked(record: Any, user: User) -> copies.Copy | Outcome:
    """The copy to give for a record, or why there is none."""
    try:
        game, log = imports.read_record(record, user.username, time.now())
        if games_of(Identity(user.pk)).from_original(game.original_id).exists():
            return Outcome.HELD  # which spares the solver
        return copies.replayed(game, log)
    except LeftOut as left_out:
        return left_out.why
    except copies.FailsReplay:
        return Outcome.FAULTY
