"""Moves a guest's games, challenges and practice to the player that they become."""

from datetime import date, datetime
from typing import NamedTuple

from django.db.models import Q

from games.accounts.queries import guest_games_mark
from games.copies import drop_doubles
from games.core import counting
from games.core.deleting import forget_subtotals
from games.core.disclosure import is_sealed
from games.core.transactions import lock_again, lock_all, queued_transaction
from games.daily.services import rebuild_totals, refresh_standing, refresh_visibility
from games.history.own_seat import seat_by_name
from games.lib import time
from games.models import Game, GuestKey, Identity, Player, Removal, User
from games.moderation.services import refresh_player_evidence
from games.rules import Refusal, daily


class DuplicateAttempt(NamedTuple):
    """Dice that both the guest and the account had played."""

    stands: Game
    is_guests: bool


class Merged(NamedTuple):
    games: int = 0
    duplicates: tuple[DuplicateAttempt, ...] = ()  # the latest first


@queued_transaction()
def merge_into_account(user: User, guest_key: str) -> Merged:
    """Gives the account all that the guest has, and deletes the guest."""
    guests = Player.objects.filter(guest_key=guest_key)
    if not guests.exists():
        return Merged()
    lock_again(user)
    return merge(guest_key, into=Player.objects.get_or_create(user=user)[0])


class GamesChanged(Refusal):
    sentence = "These games have changed since we asked, so nothing was moved. Take another look."


@queued_transaction()
def accept(user: User, guest: Identity, shown: str) -> Merged:
    """Merges a guest into the account, if their games are still those that it was shown."""
    lock_again(user)
    lock_all(Player.objects.filter(Q(user=user) | Q(guest_key=guest.guest_key)))
    if shown != guest_games_mark(user, guest):
        raise GamesChanged
    return merge_into_account(user, guest.guest_key)


@queued_transaction()
def merge(guest_key: str, *, into: Player) -> Merged:
    """Gives a player all that another guest has, with their keys, and deletes that guest."""
    lock_all(Player.objects.filter(Q(pk=into.pk) | Q(guest_key=guest_key)))
    guest = Player.objects.filter(guest_key=guest_key).exclude(pk=into.pk).first()
    if guest is None:  # another sign-in came first
        return Merged()
    games, now = guest.games.all(), time.now()
    days = _days_of(guest)
    lock_all(guest.challenges.all())
    on_same_dice = Q(date__in=days) | Q(challenge__in=games.values("challenge"))
    lock_all(Game.objects.filter(Q(player=guest) | Q(player=into) & on_same_dice))

    drop_doubles(guest, into)
    duplicates = _settle(_pairs(guest, into, on_same_dice), into, now)
    if into.user_id:
        closed = {day for day in days if daily.is_closed(day, now)}
        games.filter(date__in=closed).update(joined_late=True)
        days -= closed  # so these add nothing to the account's standings
        guest.challenges.update(maker_name="")
    # Only a day that both have played needs working out again.
    shared = days & {*_days_of(into), *into.standings.values_list("date", flat=True)}
    guest.standings.filter(date__in=days - shared).update(player=into)
    guest.challenges.update(maker=into)
    guest.practice_sets.update(player=into)
    guest.repeats.exclude(scene__in=into.repeats.values("scene")).update(player=into)
    unchosen = list(games.filter(seat_by_default=True).values_list("pk", flat=True))
    moved = games.update(player=into)
    Removal.objects.filter(player=guest, game__isnull=False).update(player=into)
    guest.guest_keys.update(player=into)
    GuestKey.objects.update_or_create(digest=guest_key, defaults={"player": into})
    guest.delete()
    forget_subtotals(into.pk)
    if into.user:
        seat_by_name(Game.objects.filter(pk__in=unchosen), into.user.username)
    for day in shared:
        refresh_standing(into.pk, day)
    if days:
        rebuild_totals(into.pk)
        refresh_visibility(into.pk)
    refresh_player_evidence(into.pk)
    return Merged(moved, duplicates)


def _days_of(player: Player) -> set[date]:
    dailies = player.games.filter(date__isnull=False)
    return set(filter(None, dailies.values_list("date", flat=True).distinct()))


def _pairs(guest: Player, account: Player, on_same_dice: Q) -> list[tuple[Game, Game]]:
    """The guest's first attempt and the account's, for all dice on which both have one."""
    firsts = Game.objects.filter(counting.first_attempts(), on_same_dice).order_by("-started_at")
    accounts = {(game.date, game.challenge_id): game for game in firsts.filter(player=account)}
    return [
        (game, rival)
        for game in firsts.filter(player=guest)
        if (rival := accounts.get((game.date, game.challenge_id)))
    ]


def _settle(
    pairs: list[tuple[Game, Game]], account: Player, now: datetime
) -> tuple[DuplicateAttempt, ...]:
    """Leaves one first attempt of each pair."""
    removals = Removal.objects.in_force().filter(game__player=account, game__date__isnull=False)
    removed_on = set(removals.values_list("game__date", flat=True))
    duplicates, replays, leaving, unlisted = [], [], [], []
    for guests, accounts in pairs:
        stands = _attempt_that_stands(guests, accounts, now, removed=accounts.date in removed_on)
        other = accounts if stands is guests else guests
        if other.date or other.for_challenge:
            replays.append(other.pk)
        else:  # the game that made the challenge only leaves it: its dice were new to its player
            leaving.append(other.pk)
        if is_sealed(other, now):  # a closed challenge keeps both on its list
            unlisted.append(other.pk)
        duplicates.append(DuplicateAttempt(stands, is_guests=stands is guests))
    Game.objects.filter(pk__in=replays).update(is_replay=True)
    Game.objects.filter(pk__in=leaving).update(challenge=None)
    Game.objects.filter(pk__in=unlisted).update(unlisted=True)
    return tuple(duplicates)


def _attempt_that_stands(guests: Game, accounts: Game, now: datetime, *, removed: bool) -> Game:
    """The one started first, while the Daily or challenge is open. Otherwise it is the account's.

    `removed` says that an admin removed a result of the account's on that day. Signing in must not
    be a way around that.
    """
    if accounts.imported and not removed:  # it never displaces one played here
        return guests
    if guests.challenge_id and not guests.for_challenge:  # the challenge was made from it
        return guests
    is_open = not daily.is_closed(accounts.date, now) if accounts.date else is_sealed(accounts, now)
    if is_open and not removed:
        return min(guests, accounts, key=lambda game: (game.started_at, game.pk))
    return accounts
