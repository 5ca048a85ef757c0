"""Django's database sessions, with cheaper reads, and what keeps a visitor known for a year."""

from datetime import UTC, datetime, timedelta
from typing import Any, cast

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.lib import sql, time
from games.lib.write_queue import unless_busy
from games.models import Player, User

PROOF_SECONDS = 600
SIGN_ON_LIFETIME = timedelta(days=30)  # so that someone removed at the provider is signed out
SESSIONS_A_STEP = 500


class SessionStore(db.SessionStore):
    """Django salts each stored session with this class's name, so never rename it."""

    expires_at: datetime | None = None  # as stored, once it has been loaded

    def load(self) -> dict[str, Any]:
        session = sql.get(Session, "WHERE session_key = %s", [self.session_key])
        if session and session.expire_date > timezone.now():
            self.expires_at = session.expire_date
            data = self.decode(session.session_data)
            # Django signs out a session that names a backend by an earlier release's path.
            if BACKEND_SESSION_KEY in data:
                [data[BACKEND_SESSION_KEY]] = settings.AUTHENTICATION_BACKENDS
            return data
        return super().load()  # which knows what to do about a missing one

    def get_expiry_date(self, **kwargs: Any) -> datetime:
        """Holds a session to its end, if it has one.

        Unlike `set_expiry`, this lets the cookie outlast it, by which a lapse is noticed.
        """
        end = end_of(self)
        return datetime.fromtimestamp(end, UTC) if end else super().get_expiry_date(**kwargs)

    @classmethod
    def clear_expired(cls) -> None:
        """Deletes a few at a time, so that other writes get a turn in between."""
        expired = Session.objects.filter(expire_date__lt=timezone.now())
        while expired.filter(pk__in=expired.values("pk")[:SESSIONS_A_STEP]).delete()[0]:
            pass


class Backend(ModelBackend):
    def authenticate(self, *args: Any, **credentials: Any) -> User | None:
        return super().authenticate(*args, **credentials) if settings.PASSWORDS else None

    def get_user(self, user_id: int) -> User | None:
        user = sql.get(User, "WHERE id = %s", [user_id])
        return user if user and self.user_can_authenticate(user) else None


def end_of(session: SessionBase) -> float | None:
    """When this sign-in ends however much it is used. Only one through the provider does."""
    return cast(float | None, session.get("ends_at"))


def set_end(session: SessionBase, timestamp: float | None) -> None:
    session["ends_at"] = timestamp


def note_proof(session: SessionBase, timestamp: float) -> None:
    """Notes when this browser's player signed in at the provider."""
    session["proved_at"] = timestamp


def drop_proof(session: SessionBase) -> None:
    session.pop("proved_at", None)


def has_fresh_proof(session: SessionBase) -> bool:
    return bool(timezone.now().timestamp() - session.get("proved_at", 0) < PROOF_SECONDS)


def renew_sign_in(session: SessionStore) -> bool:
    """Starts a session's year again, once a day at most, and says whether it did."""
    renewed = session.get_expiry_date()
    due = renewed - timedelta(days=1)
    if session.expires_at is None or session.expires_at > due:
        return False
    stale = Session.objects.filter(session_key=session.session_key, expire_date__lte=due)
    with unless_busy():
        return bool(stale.update(expire_date=renewed))
    return False


GUEST_LIFETIME = timedelta(days=365)


def player_with_key(key: str) -> Player | None:
    """The guest whom a browser's key opens, or the account that this guest has joined."""
    own = "SELECT id FROM games_player WHERE guest_key = %s"
    joined = "SELECT player_id FROM games_guestkey WHERE digest = %s"
    return sql.get(Player, f"WHERE id = COALESCE(({own}), ({joined}))", [key, key])


def note_visit(guest: Player) -> None:
    """Records a guest's first visit of the day."""
    if guest.last_seen < time.today():
        with unless_busy():
            Player.objects.filter(pk=guest.pk).update(last_seen=time.today())
