"""A player's games, as a list."""

from datetime import UTC, date, datetime, time

from django.db.models import Exists, OuterRef

from games.models import GameQuerySet, Removal

ORDERS = {
    "newest": ("-started_at", "-pk"),
    "oldest": ("started_at", "pk"),
    "highest": ("-score", "-pk"),
    "lowest": ("score", "pk"),
}


def matching(
    games: GameQuerySet,
    now: datetime,
    *,
    mode: str = "",
    status: str = "",
    since: date | None = None,
    until: date | None = None,
    sort: str = "",
) -> GameQuerySet:
    if mode:
        games = games.filter(mode=mode)
    if status:
        games = games.with_status(status, now)
    if since:
        games = games.filter(started_at__gte=datetime.combine(since, time.min, UTC))
    if until:
        games = games.filter(started_at__lte=datetime.combine(until, time.max, UTC))
    return games.order_by(*ORDERS[sort or "newest"])


def with_removal(games: GameQuerySet) -> GameQuerySet:
    return games.annotate(is_removed=Exists(Removal.objects.in_force().filter(game=OuterRef("pk"))))
