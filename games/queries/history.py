"""A player's games, as a list."""

from datetime import UTC, date, datetime, time

from django.core.paginator import Page, Paginator

from games.models import Game, GameQuerySet
from games.policies import ranking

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
    return games.annotate(is_removed=ranking.is_removed())


def page_of(
    games: GameQuerySet, number: int, size: int
) -> tuple[Page[int], list[tuple[Game, bool]]]:
    """Each game with whether it was removed. Paged by id, so that only one page is ever joined."""
    ids = Paginator(games.values_list("pk", flat=True), size).get_page(number)
    on_page = with_removal(games.filter(pk__in=list(ids))).select_related("review")
    return ids, [(game, game.is_removed) for game in on_page]  # type: ignore[attr-defined]
