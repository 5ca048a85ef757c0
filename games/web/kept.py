"""The accounts that are kept on a device, for Switch player.

Each is a session whose key waits in a cookie, so whatever ends a sign-in ends that too.
"""

import re
from copy import copy

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest

from games.models import User
from games.web.sessions import SessionStore

KEPT_COOKIE = f"yacht_kept_{settings.COOKIE_MARK}"
MOST_KEPT = 12


def may_be_kept(user: User) -> bool:
    return not (user.is_staff or user.is_superuser)


def kept_sessions(request: HttpRequest) -> dict[User, SessionBase]:
    """Returns each account that is kept on this device, with its session."""
    found: dict[User, SessionBase] = {}
    parked = copy(request)
    for key in re.findall("[a-z0-9]{32}", request.COOKIES.get(KEPT_COOKIE, ""))[:MOST_KEPT]:
        parked.session = SessionStore(key)
        user = auth.get_user(parked)
        if isinstance(user, User) and may_be_kept(user):
            found[user] = parked.session
        elif parked.session.session_key not in (None, request.session.session_key):
            parked.session.flush()  # so that it stays forgotten
    return found
