"""What one client may do in an hour or a minute, and the log's lines about those who are refused.

fail2ban matches those lines: see docs/hosting.md.
"""

import logging
from datetime import datetime

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.cache import cache
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest
from django.utils.translation import gettext as _

_DEAD_LINKS_PER_MINUTE = 30
IMPORTS_PER_HOUR = 20


class TooManyGames(Exception):
    pass


def count_new_game(client: str, now: datetime) -> None:
    key = f"new-games:{client}:{now:%Y%m%d%H}"
    started = cache.get(key, 0)
    if started >= settings.GAMES_PER_HOUR:
        sentence = _(
            "Your network has reached this site’s limit of %(games)s new games an hour. You can "
            "finish open games now, and start new ones on the hour."
        )
        raise TooManyGames(sentence % {"games": intcomma(settings.GAMES_PER_HOUR)})
    cache.set(key, started + 1, timeout=3600)


def count_import(user_id: int, now: datetime) -> bool:
    """Counts a file that an account has sent. Returns False if it is one too many."""
    key = f"imports:{user_id}:{now:%Y%m%d%H}"
    sent: int = cache.get(key, 0)
    cache.set(key, sent + 1, timeout=3600)
    return sent < IMPORTS_PER_HOUR


def upload_ticket(user_id: int) -> str:
    """A query string by which the server knows whose file is arriving, without the database."""
    return Signer(salt="upload").sign(str(user_id))


def holder_of(ticket: str) -> str:
    """Whose upload ticket this is, or empty if it is nobody's."""
    try:
        return Signer(salt="upload").unsign(ticket)
    except BadSignature:
        return ""


def may_try_a_link(client: str, now: datetime) -> bool:
    """Whether the client may open a link. Only dead ones count, so a live one stores nothing."""
    return bool(cache.get(_dead_links_key(client, now), 0) < _DEAD_LINKS_PER_MINUTE)


def count_dead_link(client: str, now: datetime) -> None:
    key = _dead_links_key(client, now)
    cache.set(key, cache.get(key, 0) + 1, timeout=60)


def _dead_links_key(client: str, now: datetime) -> str:
    return f"dead-links:{client}:{now:%Y%m%d%H%M}"


_logger = logging.getLogger("yacht.security")


def log_refusal(event: str, request: HttpRequest) -> None:
    """Logs an event with the client's address.

    No username goes in, since people type passwords into that field.
    """
    _logger.warning("%s from %s", event, address_of(request))


def address_of(request: HttpRequest) -> str:
    """The client's address, as the trusted proxies give it, or "-" if they give none."""
    try:
        address = str(get_adapter(request).get_client_ip(request))
    except (ImproperlyConfigured, PermissionDenied):
        return "-"
    return address.partition("%")[0]  # an IPv6 address's zone may be any text
