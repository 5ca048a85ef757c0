"""Deleting what has expired."""

from typing import cast

from django.core.cache import cache

from games.accounts import device_links
from games.accounts.services import delete_expired_guests
from games.challenges.services import delete_deserted
from games.lib import time
from games.lib.cache import Cache
from games.lib.write_queue import queued_writes
from games.rules import daily
from games.web.sessions import SessionStore


@queued_writes()
def clean_up() -> int:
    """Deletes expired sessions, counts, links and guests. Returns how many guests went."""
    SessionStore.clear_expired()
    cast(Cache, cache).clear_expired()  # its keys hold clients' addresses
    device_links.delete_expired_links()
    guests = delete_expired_guests()
    delete_deserted()
    return guests


@queued_writes()
def clean_up_if_due() -> None:
    """Cleans up once a day. Of all workers and instances, the first to ask does it."""
    if cache.add(f"cleanup:{time.today()}", True, daily.DAY.total_seconds()):
        clean_up()
