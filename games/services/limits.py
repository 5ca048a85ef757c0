"""How many games one client may start. allauth limits sign-ups and sign-ins."""

from datetime import datetime

from django.conf import settings
from django.core.cache import cache


class TooManyGames(Exception):
    pass


def count_new_game(client: str, now: datetime) -> None:
    key = f"new-games:{client}:{now:%Y%m%d%H}"
    started = cache.get(key, 0)
    if started >= settings.GAMES_PER_HOUR:
        raise TooManyGames(
            f"Your address has started {settings.GAMES_PER_HOUR:,} games this hour, which is this "
            "site's limit. Open games still work, and new ones will again on the hour."
        )
    cache.set(key, started + 1, timeout=3600)
