"""Gives moves, forms, pages and the health check threads of their own, in each worker.

A request waits only behind those of its own lane. A new route is a page or a form by its method,
so it cannot hold up a move.
"""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from enum import StrEnum
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve

from games.rules import Kind

_MOVE_ROUTES = {*Kind, "start"}  # by name


class Lane(StrEnum):
    MOVES = "moves"
    FORMS = "forms"  # apart from pages, since they wait for the write lock, hashes and mail
    PAGES = "pages"
    HEALTH = "health"
    PROVIDER = "provider"  # whatever waits for single sign-on's provider


# Each thread keeps a connection to the database. Two of the pages' may be taken by downloads.
THREADS_BY_LANE = {Lane.MOVES: 4, Lane.FORMS: 2, Lane.PAGES: 3, Lane.HEALTH: 1, Lane.PROVIDER: 2}


def lane_for(method: str, path: str) -> Lane:
    """The lane of a request, by its path within the site."""
    if path == "/healthz":
        return Lane.HEALTH
    if settings.SINGLE_SIGN_ON and path.startswith("/accounts/oidc/"):
        return Lane.PROVIDER
    if method != "POST":
        return Lane.PAGES
    with suppress(Resolver404):
        if resolve(path).view_name in _MOVE_ROUTES:
            return Lane.MOVES
    return Lane.FORMS


class Lanes(Executor):
    """Takes the place of gunicorn's one pool of threads."""

    def __init__(self) -> None:
        self._pools = {
            lane: ThreadPoolExecutor(threads, lane) for lane, threads in THREADS_BY_LANE.items()
        }

    def submit(self, handle: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Queues a connection in the lane of the request that has arrived on it."""
        [connection] = args
        lane = lane_for(connection.arrival.method, connection.arrival.path)
        return self._pools[lane].submit(handle, connection)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait, cancel_futures=cancel_futures)
