"""A player's games, as a list."""

from datetime import UTC, date, datetime, time

from django.core.paginator import Page, Paginator
from django.db.models import F, OrderBy

from games.models import Game, GameQuerySet
from games.policies import ranking

_COST, _LUCK = F("review__cost"), F("review__luck")
ORDERS: dict[str, tuple[str | OrderBy, str]] = {
    "newest": ("-started_at", "-pk"),
    "oldest": ("started_at", "pk"),
    "highest": ("-score", "-pk"),
    "lowest": ("score", "pk"),
    # Games with no review come last, whichever way the others run.
    "costliest": (_COST.desc(nulls_last=True), "-pk"),
    "cleanest": (_COST.asc(nulls_last=True), "-pk"),
    "luckiest": (_LUCK.desc(nulls_last=True), "-pk"),
    "unluckiest": (_LUCK.asc(nulls_last=True), "-pk"),
}


def started_between(games: GameQuerySet, since: date | None, until: date | None) -> GameQuerySet:
    """Both days count."""
    if since:
        games = games.filter(started_at__gte=datetime.combine(since, time.min, UTC))
    if until:
        games = games.filter(started_at__lte=datetime.combine(until, time.max, UTC))
    return games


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
    return started_between(games, since, until).order_by(*ORDERS[sort or "newest"])


def with_removal(games: GameQuerySet) -> GameQuerySet:
    return games.annotate(is_removed=ranking.is_removed())


def page_of(
    games: GameQuerySet, number: int, size: int
) -> tuple[Page[int], list[tuple[Game, bool]]]:
    """Each game with whether it was removed. Paged by id, so that only one page is ever joined."""
    ids = Paginator(games.values_list("pk", flat=True), size).get_page(number)
    on_page = with_removal(games.filter(pk__in=list(ids))).select_related("review")
    return ids, [(game, game.is_removed) for game in on_page]  # type: ignore[attr-defined]
