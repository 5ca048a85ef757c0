"""Guests and accounts: joining one to the other, their choices, and their end."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from games import time
from games.models import Game, Identity, Player, Removal, User
from games.policies import counting
from games.rules import Refusal, daily
from games.services import evidence, standings, succession

GUEST_LIFETIME = timedelta(days=365)


class AccountDeleted(Refusal):
    sentence = "This account has just been deleted."


def lock(who: Identity) -> Player:
    """Locks the player until the transaction ends, and returns them, making the row if need be."""
    locking = Player.objects.select_for_update()
    if player := locking.filter(**who.lookup()).first():
        return player
    if who.user_id and not User.objects.select_for_update().filter(pk=who.user_id).first():
        raise AccountDeleted
    return locking.get_or_create(**who.lookup())[0]


def note_visit(guest_key: str) -> bool:
    """Records a known guest's first visit of the day, and says whether this was it."""
    today = time.today()
    not_seen_today = Player.objects.filter(guest_key=guest_key, last_seen__lt=today)
    return not_seen_today.exists() and bool(not_seen_today.update(last_seen=today))


@transaction.atomic
def adopt_guest(user: User, guest_key: str) -> int:
    """Moves a guest's games to the account, and says how many there were."""
    guest = Player.objects.select_for_update().filter(guest_key=guest_key).first()
    if guest is None:
        return 0
    account = lock(Identity(user.pk))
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


@transaction.atomic
def set_listed(user: User, listed: bool) -> None:
    player = lock(Identity(user.pk))
    Player.objects.filter(pk=player.pk).update(listed=listed)
    standings.refresh_visibility(player.pk)


@transaction.atomic
def set_email(user: User, email: str) -> None:
    user.email = email.lower()
    user.save(update_fields=["email"])
    # allauth would otherwise go on sending resets to the address given at sign-up.
    user.emailaddress_set.all().delete()  # type: ignore[attr-defined]


@transaction.atomic
def delete_account(user: User) -> None:
    stored = User.objects.filter(pk=user.pk)
    _prepare_to_delete(Player.objects.filter(user_id=user.pk), stored)
    stored.delete()


def _prepare_to_delete(players: QuerySet[Player], users: QuerySet[User]) -> None:
    """Takes the players out of their clubs, and locks their accounts and games.

    Django lists the rows and then deletes them, so no game or move may be added in between.
    """
    list(users.select_for_update().values_list("pk"))
    owners = list(players.select_for_update().values_list("pk", flat=True))
    succession.leave_every_club(owners)
    list(Game.objects.filter(player__in=owners).select_for_update().values_list("pk"))


def delete_players(players: QuerySet[Player]) -> int:
    """Deletes the players one at a time, so that other writes get a turn in between."""
    doomed = list(players.values_list("pk", "user_id"))
    for player_id, user_id in doomed:
        player, user = players.filter(pk=player_id), User.objects.filter(pk=user_id or 0)
        with transaction.atomic():
            _prepare_to_delete(player, user)
            (user if user_id else player).delete()
    return len(doomed)


def delete_expired_guests() -> int:
    cutoff = time.today() - GUEST_LIFETIME
    return delete_players(Player.objects.filter(user=None, last_seen__lt=cutoff))
