"""Guests and accounts: joining one to the other, their choices, and their end."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet

from games import time
from games.models import Player, Removal, User
from games.rules import daily
from games.services import standings

GUEST_LIFETIME = timedelta(days=365)


def note_visit(guest_key: str) -> bool:
    """True on a known guest's first visit of the day. The others write nothing."""
    today = time.today()
    not_seen_today = Player.objects.filter(guest_key=guest_key, last_seen__lt=today)
    return not_seen_today.exists() and bool(not_seen_today.update(last_seen=today))


@transaction.atomic
def adopt_guest(user: User, guest_key: str) -> int:
    """Moves a guest's games to the account, and says how many there were."""
    guest = Player.objects.select_for_update().filter(guest_key=guest_key).first()
    if guest is None:
        return 0
    account, _ = Player.objects.select_for_update().get_or_create(user=user)
    games, now = guest.games.all(), time.now()
    days = list(games.dates("date", "day"))
    games.filter(date__in=account.games.values("date")).update(is_replay=True)
    games.filter(date__in=[day for day in days if daily.is_closed(day, now)]).update(
        joined_late=True
    )
    moved = games.update(player=account)
    Removal.objects.filter(player=guest, game__isnull=False).update(player=account)
    guest.delete()
    for day in days:
        standings.refresh(account.pk, day)
    return moved


@transaction.atomic
def set_listed(user: User, listed: bool) -> None:
    player, _ = Player.objects.update_or_create(user=user, defaults={"listed": listed})
    standings.refresh_visibility(player.pk)


@transaction.atomic
def set_email(user: User, email: str) -> None:
    user.email = email.lower()
    user.save(update_fields=["email"])
    # allauth would otherwise go on sending resets to the address given at sign-up.
    EmailAddress.objects.filter(user=user).delete()


def delete_account(user: User) -> None:
    user.delete()


def delete_players(players: QuerySet[Player]) -> int:
    """One at a time, so that the site's own writes get their turn in between."""
    doomed = list(players.values_list("pk", "user_id"))
    for player_id, user_id in doomed:
        if user_id:
            User.objects.filter(pk=user_id).delete()
        else:
            players.filter(pk=player_id).delete()
    return len(doomed)


def delete_expired_guests() -> int:
    cutoff = time.today() - GUEST_LIFETIME
    return delete_players(Player.objects.filter(user=None, last_seen__lt=cutoff))
