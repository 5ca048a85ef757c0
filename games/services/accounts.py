"""Making and naming an account, and keeping or ending its sign-ins."""

from django.contrib.contenttypes.models import ContentType

from games.core.transactions import lock_again, lock_all, queued_transaction
from games.models import SignOn, User
from games.queries.signups import signed_on_as
from games.rules import Refusal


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
