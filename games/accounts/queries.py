"""The ways in which an account can sign in: a password, single sign-on and a link.

Also what it is asked about afterwards.
"""

from enum import StrEnum
from hashlib import sha256

from django.conf import settings
from django.db.models import Count, Max, Sum

from games.lib import time
from games.models import DeviceLink, Game, Identity, SignOn, User


class Role(StrEnum):
    PLAYER = "player"
    REVIEWER = "reviewer"
    ADMIN = "admin"


def role_of(user: User) -> Role:
    return Role.ADMIN if user.is_superuser else Role.REVIEWER if user.is_staff else Role.PLAYER


def signed_on_as(issuer: str, subject: str) -> User | None:
    return User.objects.filter(sign_on__issuer=issuer, sign_on__subject=subject).first()


def sign_on_of(user: User) -> SignOn | None:
    return SignOn.objects.filter(user=user).first()


def is_connected(user: User) -> bool:
    """Whether the account can sign in by single sign-on."""
    return SignOn.objects.filter(user=user).exists()


def uses_password(user: User) -> bool:
    return settings.PASSWORDS and user.has_usable_password()


def is_admin(user: User) -> bool:
    """Whether this is a superuser who can sign in to the admin."""
    if not (user.is_active and user.is_staff and user.is_superuser):
        return False
    return uses_password(user) or (bool(settings.SINGLE_SIGN_ON) and is_connected(user))


def admins() -> list[User]:
    return [user for user in User.objects.filter(is_superuser=True) if is_admin(user)]


def guest_games_mark(user: User, guest: Identity) -> str:
    """A digest of who is asked and of the guest's games as they stand. Empty if there are none."""
    games = Game.objects.of(guest).aggregate(Count("pk"), Max("pk"), Sum("log_length"))
    return digest_of(f"{user.pk} {guest.guest_key} {games}") if games["pk__count"] else ""


def digest_of(code: str) -> str:
    return sha256(code.encode()).hexdigest()


def may_link(user: User) -> bool:
    """Whether a link may sign in as this account. It is no way around a closed door."""
    return settings.PASSWORDS and user.is_active and not (user.is_staff or user.is_superuser)


def live_link(code: str) -> DeviceLink | None:
    """The link with this code, unless it is used, has expired, or its account has ended it."""
    links = DeviceLink.objects.filter(digest=digest_of(code), expires_at__gt=time.now())
    link = links.select_related("player__user").first()
    user = link.player.user if link else None
    if link and user and not (may_link(user) and user.get_session_auth_hash() == link.auth_hash):
        return None
    return link
