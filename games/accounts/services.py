"""Makes, changes and deletes an account, ends its sign-ins, and deletes guests who have gone."""

from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet

from games.accounts.queries import signed_on_as
from games.clubs.services import leave_every_club
from games.core import deleting
from games.core.transactions import lock_again, lock_all, lock_player, queued_transaction
from games.daily.services import refresh_visibility
from games.lib import time
from games.models import Challenge, Identity, Player, SignOn, User
from games.rules import Refusal
from games.web.sessions import GUEST_LIFETIME


class NameRefused(Refusal):
    sentence = "{reason}"


class SomeoneElses(Refusal):
    sentence = "That sign-in belongs to another account, so nothing was changed."


@queued_transaction()
def create(user: User) -> None:
    _claim(user.username, None)
    user.save()


@queued_transaction()
def create_signed_on(name: str, issuer: str, subject: str) -> User:
    """Makes an account with no password for someone whom the provider vouches for.

    If they have made one meanwhile, it returns that.
    """
    _take_turn()
    if known := signed_on_as(issuer, subject):
        return known
    user = User(username=name)
    user.set_unusable_password()
    create(user)
    SignOn.objects.create(user=user, issuer=issuer, subject=subject)
    return user


@queued_transaction()
def connect(user: User, issuer: str, subject: str) -> None:
    """Lets the account sign in as this person at the provider, and as nobody else."""
    _take_turn()
    lock_again(user)
    if signed_on_as(issuer, subject) not in (None, user):
        raise SomeoneElses
    SignOn.objects.update_or_create(user=user, defaults={"issuer": issuer, "subject": subject})


@queued_transaction()
def rename(user: User, name: str) -> None:
    _claim(name, user)
    stored = lock_again(user)  # so that nothing else that the caller's copy holds is written back
    stored.username = name
    stored.save()


@queued_transaction()
def save_edited(user: User) -> None:
    """Stores an account as the admin has edited it, unless it has been deleted meanwhile."""
    _claim(user.username, User.objects.filter(pk=user.pk).first())
    if user.pk:
        lock_again(user)
    user.save()


@queued_transaction()
def store_password(user: User) -> None:
    """Stores the user's new password alone, which Django's forms would save with every field."""
    lock_again(user)
    user.save(update_fields=["password"])


@queued_transaction()
def sign_out_everywhere(user: User) -> None:
    """Ends every session of the account, and every link that it has made."""
    stored = lock_again(user)
    stored.sign_outs += 1
    stored.save(update_fields=["sign_outs"])


def _take_turn() -> None:
    """Locks the one row that all claims share, since no constraint can tell lookalikes apart."""
    lock_all(ContentType.objects.filter(app_label="games", model="user"))


def _claim(name: str, own: User | None) -> None:
    """Raises NameRefused unless the name is free, and keeps it so until the transaction ends."""
    _take_turn()
    if reason := User.objects.why_refused(name, own):
        raise NameRefused(reason=reason)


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
