from django.conf import settings

from games.models.clubs import MEMBERS_EACH
from games.queries.clubs import invited_by_path, size_of


def may_sign_up(next_path: str | None = None) -> bool:
    """Whether a visitor may make an account, on their way to this address."""
    if settings.SIGNUPS == "invite":
        club = invited_by_path(next_path)
        return club is not None and size_of(club) < MEMBERS_EACH
    return bool(settings.SIGNUPS == "open")
