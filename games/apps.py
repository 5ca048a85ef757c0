"""Starts the app: it gives the rules their translator, and registers the check of settings."""

from functools import partial
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.utils.translation import gettext

from games.lib.formatting import dated
from games.rules import translation


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = "Yacht Dice"

    def ready(self) -> None:
        translation.install(gettext, partial(dated, form="j F Y"))
        checks.register(check_proxy)


def check_proxy(**kwargs: Any) -> list[checks.CheckMessage]:
    if not settings.SECURE_SSL_REDIRECT or settings.ALLAUTH_TRUSTED_PROXY_COUNT:
        return []
    sentence = "YACHT_URL is https, but no proxy is trusted to say that a request was."
    hint = "Set YACHT_PROXIES=1, or pages will redirect to themselves for ever."
    return [checks.Warning(sentence, hint=hint, id="games.W001")]
