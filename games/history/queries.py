"""A player's games as a list, and a game's read-only link."""

from datetime import date, datetime
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Case, F, OrderBy, Q, When

from games.core import counting, ranking
from games.core.games import started_between
from games.models import Game, GameQuerySet, Import, Share, User
from games.models.game import has_status
from games.rules import Status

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
    # An unfinished game's score is low only because it stopped.
    scored = has_status(Status.FINISHED, now) & counting.played_by_owner()
    finished_first = [Case(When(scored, then=0), default=1)]
    order = [*(finished_first if sort == "lowest" else ()), *ORDERS[sort or "newest"]]
    return started_between(games, since, until).order_by(*order)


def neighbours(games: GameQuerySet, game: Game, now: datetime) -> tuple[UUID | None, UUID | None]:
    """The ended games on either side of this one, in the order of `games`."""
    ended = games.filter(has_status(Status.FINISHED, now) | Q(logged_status=Status.ABANDONED))
    ids = list(ended.values_list("pk", flat=True))
    if game.pk not in ids:
        return None, None
    place = ids.index(game.pk)
    before, _, after = [None, *ids, None][place : place + 3]
    uuids = dict(games.filter(pk__in=[before or 0, after or 0]).values_list("pk", "uuid"))
    return uuids.get(before or 0), uuids.get(after or 0)


def with_removal(games: GameQuerySet) -> GameQuerySet:
    return games.annotate(is_removed=ranking.is_removed())


def page_of(
    games: GameQuerySet, number: int, size: int
) -> tuple[Page[int], list[tuple[Game, bool]]]:
    """Returns a page, and its games each with whether an admin removed it.

    It pages by id, so that only one page's rows are joined.
    """
    ids = Paginator(games.values_list("pk", flat=True), size).get_page(number)
    on_page = with_removal(games.filter(pk__in=list(ids))).select_related("review")
    return ids, [(game, game.is_removed) for game in on_page]  # type: ignore[attr-defined]


def share_of(game: Game) -> Share | None:
    return Share.objects.filter(game=game).first()


def share_named(token: str) -> Share | None:
    shares = Share.objects.select_related("game__player__user", "game__challenge")
    return shares.filter(token=token).first()


def latest_import(user: User) -> Import | None:
    return Import.objects.filter(user=user).first()
