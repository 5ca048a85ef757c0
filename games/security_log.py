"""The lines that tell a host who is knocking. fail2ban matches them: see docs/hosting.md."""

import logging

from allauth.account.adapter import get_adapter
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.http import HttpRequest

_logger = logging.getLogger("yacht.security")


def note(event: str, request: HttpRequest) -> None:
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
