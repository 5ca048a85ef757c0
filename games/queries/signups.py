from django.conf import settings

from games.models import SignOn, User


def signed_on_as(issuer: str, subject: str) -> User | None:
    return User.objects.filter(sign_on__issuer=issuer, sign_on__subject=subject).first()


def is_connected(user: User) -> bool:
    """Whether the account can sign in by single sign-on."""
    return SignOn.objects.filter(user=user).exists()


def uses_password(user: User) -> bool:
    return settings.PASSWORDS and user.has_usable_password()
