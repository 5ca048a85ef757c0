"""Django's database sessions and sign-in, with the two reads of every request made cheaper."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.lib import sql
from games.models import User

PROOF_SECONDS = 600


class SessionStore(db.SessionStore):
    expires_at: datetime | None = None  # as stored, once it has been loaded

    def load(self) -> dict[str, Any]:
        session = sql.get(Session, "WHERE session_key = %s", [self.session_key])
        if session and session.expire_date > timezone.now():
            self.expires_at = session.expire_date
            return self.decode(session.session_data)
        return super().load()  # which knows what to do about a missing one


class Backend(ModelBackend):
    def authenticate(self, *args: Any, **credentials: Any) -> User | None:
        return super().authenticate(*args, **credentials) if settings.PASSWORDS else None

    def get_user(self, user_id: int) -> User | None:
        user = sql.get(User, "WHERE id = %s", [user_id])
        return user if user and self.user_can_authenticate(user) else None


def note_proof(session: SessionBase) -> None:
    """Notes that this browser's player has just signed in at the provider."""
    session["proved_at"] = timezone.now().timestamp()


def has_fresh_proof(session: SessionBase) -> bool:
    return bool(timezone.now().timestamp() - session.get("proved_at", 0) < PROOF_SECONDS)
