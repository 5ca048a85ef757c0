"""Guests and accounts: their rows, their choices, and their end."""

from django.db.models import QuerySet

from games.clubs.services import leave_every_club
from games.core import deleting
from games.core.transactions import lock_again, lock_player, queued_transaction
from games.daily.services import refresh_visibility
from games.lib import time
from games.models import Challenge, Identity, Player, User
from games.web.sessions import GUEST_LIFETIME


@queued_transaction()
def set_listed(user: User, listed: bool) -> None:
    player = lock_player(Identity(user.pk))
    Player.objects.filter(pk=player.pk).update(listed=listed)
    refresh_visibility(player.pk)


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
    leave_every_club(owners)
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
