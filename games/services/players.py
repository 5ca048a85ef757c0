"""Guests and accounts: joining one to the other, their choices, and their end."""

from datetime import timedelta

from django.db.models import Q, QuerySet

from games import time
from games.models import Challenge, Game, Identity, Player, Removal, User
from games.policies import counting
from games.rules import Refusal, daily
from games.services import deleting, evidence, standings, succession
from games.services.transactions import lock_again, lock_all, lock_first, queued_transaction
from games.write_queue import unless_busy

GUEST_LIFETIME = timedelta(days=365)


class AccountDeleted(Refusal):
    sentence = "This account has just been deleted."


def lock(who: Identity) -> Player:
    """Locks the player until the transaction ends, and returns them, making the row if need be."""
    if player := lock_first(Player.objects.filter(**who.lookup())):
        return player
    if who.user_id and not lock_all(User.objects.filter(pk=who.user_id)):
        raise AccountDeleted
    return lock_again(Player.objects.get_or_create(**who.lookup())[0])


def note_visit(guest_key: str) -> bool:
    """Records a known guest's first visit of the day, and says whether this was it."""
    today = time.today()
    not_seen_today = Player.objects.filter(guest_key=guest_key, last_seen__lt=today)
    with unless_busy():
        return not_seen_today.exists() and bool(not_seen_today.update(last_seen=today))
    return False


@queued_transaction()
def adopt_guest(user: User, guest_key: str) -> int:
    """Moves a guest's games to the account, and says how many there were."""
    if not Player.objects.filter(guest_key=guest_key).exists():
        return 0
    lock_again(user)
    account = Player.objects.get_or_create(user=user)[0]
    lock_all(Player.objects.filter(Q(pk=account.pk) | Q(guest_key=guest_key)))
    guest = Player.objects.filter(guest_key=guest_key).first()
    if guest is None:  # another sign-in came first
        return 0
    lock_all(guest.challenges.all())
    shared_dice = Q(challenge__in=guest.games.values("challenge"))
    lock_all(Game.objects.filter(Q(player=guest) | Q(player=account) & shared_dice))
    games, now = guest.games.all(), time.now()
    days = list(games.dates("date", "day"))
    games.filter(date__in=account.games.values("date")).update(is_replay=True)
    games.filter(date__in=[day for day in days if daily.is_closed(day, now)]).update(
        joined_late=True
    )
    _merge_challenges(guest, account)
    _merge_practice(guest, account)
    moved = games.update(player=account)
    Removal.objects.filter(player=guest, game__isnull=False).update(player=account)
    guest.delete()
    for day in days:
        standings.refresh(account.pk, day)
    evidence.refresh_player(account.pk)
    return moved


def _merge_challenges(guest: Player, account: Player) -> None:
    """Gives a guest's challenges to the account.

    Of two entries in one challenge, the one started first stands.
    """
    entries = Game.objects.filter(counting.first_attempts(), challenge__isnull=False)
    of_guest = entries.filter(player=guest).values("challenge")
    both = entries.filter(player__in=[guest, account], challenge__in=of_guest)
    standing = set()
    for pk, challenge in both.order_by("started_at", "pk").values_list("pk", "challenge"):
        if challenge in standing:
            Game.objects.filter(pk=pk).update(is_replay=True)
        standing.add(challenge)
    guest.challenges.update(maker=account, maker_name="")


def _merge_practice(guest: Player, account: Player) -> None:
    guest.practice_sets.update(player=account)
    guest.repeats.exclude(scene__in=account.repeats.values("scene")).update(player=account)


@queued_transaction()
def set_listed(user: User, listed: bool) -> None:
    player = lock(Identity(user.pk))
    Player.objects.filter(pk=player.pk).update(listed=listed)
    standings.refresh_visibility(player.pk)


@queued_transaction()
def set_email(user: User, email: str) -> None:
    lock_again(user)
    user.email = email.lower()
    user.save(update_fields=["email"])
    # allauth would otherwise go on sending resets to the address given at sign-up.
    user.emailaddress_set.all().delete()  # type: ignore[attr-defined]


@queued_transaction()
def delete_account(user: User) -> None:
    stored = User.objects.filter(pk=user.pk)
    _prepare_to_delete(Player.objects.filter(user_id=user.pk), stored)
    stored.delete()


def _prepare_to_delete(players: QuerySet[Player], users: QuerySet[User]) -> None:
    owners = deleting.lock_for_players(players, users)
    succession.leave_every_club(owners)
    Challenge.objects.filter(maker__in=owners).update(maker_name="")


def delete_players(players: QuerySet[Player]) -> int:
    """Deletes the players one at a time, so that other writes get a turn in between."""
    doomed = list(players.values_list("pk", "user_id"))
    for player_id, user_id in doomed:
        player, user = players.filter(pk=player_id), User.objects.filter(pk=user_id or 0)
        with queued_transaction():
            _prepare_to_delete(player, user)
            (user if user_id else player).delete()
    return len(doomed)


def delete_expired_guests() -> int:
    cutoff = time.today() - GUEST_LIFETIME
    return delete_players(Player.objects.filter(user=None, last_seen__lt=cutoff))
