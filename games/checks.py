"""Settings that are each valid, but cannot work."""

from typing import Any

from django.conf import settings
from django.core import checks


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    if settings.SECURE_SSL_REDIRECT and not settings.ALLAUTH_TRUSTED_PROXY_COUNT:
        found.append(
            checks.Warning(
                "YACHT_URL is https, but no proxy is trusted to say that a request was.",
                hint="Set YACHT_PROXIES=1, or pages will redirect to themselves for ever.",
                id="games.W001",
            )
        )
    if not settings.WORKERS:
        found.append(
            checks.Error(
                "With no workers, nothing would answer.",
                hint="Set YACHT_WORKERS to 1 or more.",
                id="games.E001",
            )
        )
    return found
