"""Puts a shared game in its other players' records: by a promise at the start, or by a link."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Q, QuerySet

from games import copies
from games.core.seats import SeatTaken, is_taken, may_be_claimed, same_game
from games.core.transactions import (
    AccountDeleted,
    lock_again,
    lock_all,
    lock_player,
    queued_transaction,
)
from games.history.own_seat import NotShared
from games.lib import time
from games.models import Claim, Game, Identity
from games.rules import Refusal, Status

LIFETIME = timedelta(weeks=1)


class NoLink(Refusal):
    sentence = "You can only send other players a finished game from this site."


class DeadClaim(Refusal):
    sentence = (
        "That link doesn’t work any more. Links work once, within a week, so ask for a new one."
    )


@queued_transaction()
def make_link(game: Game, seat: int) -> Claim:
    """Returns the link for a seat's player, making a new one unless it has one that works."""
    game, now = lock_again(game), time.now()
    if not game.names:
        raise NotShared
    if not may_be_claimed(game):
        raise NoLink
    if is_taken(game, seat):
        raise SeatTaken
    game.claims.filter(seat=seat, expires_at__lte=now).delete()
    return game.claims.get_or_create(seat=seat, defaults={"expires_at": now + LIFETIME})[0]


def link_named(code: str) -> Claim | None:
    links = Claim.objects.filter(user=None, game__player__deleted_at=None)
    return links.select_related("game").filter(code=code).first()


def check_open(link: Claim) -> None:
    """Raises DeadClaim if the link is used or old, or its seat has become someone's."""
    if not link.expires_at or link.expires_at <= time.now() or is_taken(link.game, link.seat):
        raise DeadClaim


def held_by(who: Identity, game: Game) -> Game | None:
    return same_game(game).of(who).first()


def use_link(link: Claim, who: Identity) -> Game:
    """Gives the player the seat's copy, and returns it. A second tap returns the same one."""
    copy = copies.of_seat(link.game, link.seat)
    with queued_transaction():
        lock_player(who)
        lock_all(same_game(link.game))
        if held := held_by(who, link.game):
            return held
        if (current := link_named(link.code)) is None:
            raise DeadClaim
        check_open(current)
        Claim.objects.filter(pk=link.pk).update(expires_at=time.now())
        copies.give(who, copy)
    return copy.game


def _due() -> QuerySet[Claim]:
    promises = Claim.objects.filter(user__isnull=False, game__logged_status=Status.FINISHED)
    return promises.select_related("game")


def hand_out(game: Game) -> None:
    """Gives each player who was picked for a seat their copy of a game that has just ended."""
    for promise in _due().filter(game=game):
        _keep(promise)


def has_promises_due() -> bool:
    return _due().exists()


def keep_promises() -> Iterator[None]:
    """Hands out the copies that a stopped server still owes, yielding after each."""
    while promise := _due().first():
        _keep(promise)
        yield


def _keep(promise: Claim) -> None:
    row, who = Claim.objects.filter(pk=promise.pk), Identity(promise.user_id)
    copy = None
    with suppress(copies.FailsReplay):  # a damaged log is left for the audit
        copy = copies.of_seat(promise.game, promise.seat)
    with suppress(AccountDeleted, ObjectDoesNotExist), queued_transaction():
        lock_player(who)
        lock_all(same_game(promise.game))
        if row.delete()[0] and copy:
            copies.give(who, copy)


def delete_spent_claims() -> None:
    """Deletes the promises of abandoned games, and links a week after they stop working."""
    spent = Q(expires_at__lte=time.now() - LIFETIME) | Q(game__logged_status=Status.ABANDONED)
    Claim.objects.filter(spent).delete()
