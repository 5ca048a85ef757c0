"""Middleware that the site no longer installs: Django pings its connection in every request."""

from collections.abc import Callable

from django.http import HttpRequest
from django.http.response import HttpResponseBase

# Kept for released programs.
Handler = Callable[[HttpRequest], HttpResponseBase]

# Kept for released programs.
TRUSTED_SECONDS = 0.1


# Kept for released programs, whose settings may list it. It changes nothing.
def trust_a_busy_connection(get_response: Handler) -> Handler:
    return get_response
