from django.conf import settings

from games.models import SignOn, User
from games.models.clubs import MEMBERS_EACH
from games.queries.clubs import invited_by_path, size_of


def may_sign_up(next_path: str | None = None) -> bool:
    """Whether a visitor may make an account, on their way to this address."""
    if settings.SIGNUPS == "invite":
        club = invited_by_path(next_path)
        return club is not None and size_of(club) < MEMBERS_EACH
    return bool(settings.SIGNUPS == "open")


def signed_on_as(issuer: str, subject: str) -> User | None:
    return User.objects.filter(sign_on__issuer=issuer, sign_on__subject=subject).first()


def is_connected(user: User) -> bool:
    """Whether the account can sign in by single sign-on."""
    return SignOn.objects.filter(user=user).exists()


def uses_password(user: User) -> bool:
    return settings.PASSWORDS and user.has_usable_password()
