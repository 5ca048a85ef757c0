"""How requests use their thread's connection to the database."""

from collections.abc import Callable
from threading import local
from time import monotonic
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpRequest
from django.http.response import HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

TRUSTED_SECONDS = 0.1  # less than a restart of the database takes


class _Trust(local):
    until = 0.0


def trust_a_busy_connection(get_response: Handler) -> Handler:
    """Middleware. Django pings a connection in each request, which is a round trip in each move.

    One that has only just answered a ping is spared the next. If it has failed after all, the
    request gets the 503 that it would have got a moment later, and Django closes the connection.
    """
    trust = _Trust()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        connection: Any = connections[DEFAULT_DB_ALIAS]
        now = monotonic()
        if now < trust.until:
            connection.health_check_done = True
            return get_response(request)
        response = get_response(request)
        if connection.health_check_done:
            trust.until = now + TRUSTED_SECONDS
        return response

    return middleware
