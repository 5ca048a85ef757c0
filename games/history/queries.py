"""A player's games as a list, and a game's read-only link."""

from datetime import date, datetime
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Case, F, OrderBy, Q, When

from games.core import counting, ranking
from games.core.games import games_of, started_between
from games.history.search import played_with
from games.lib import time
from games.models import Game, GameQuerySet, Identity, Import, Share, User
from games.models.game import has_status
from games.rules import PARTY, Status
from games.rules.periods import Period, Span
from games.stats.queries import groups_played
from games.stats.sums import Sums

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


def bests(sums: Sums) -> list[UUID]:
    """The best game in each mode."""
    played = groups_played(sums.totals)
    return [UUID(each.best_game) for group, each in played if each.best_game and not group.is_apart]


def matching(
    who: Identity,
    sums: Sums,
    *,
    q: str = "",
    mode: str = "",
    status: str = "",
    only: str = "",
    month: date | None = None,
    since: date | None = None,
    until: date | None = None,
    sort: str = "",
) -> GameQuerySet:
    games, now = games_of(who), sums.now
    if only == "yacht":
        games = games.filter(yachts__gt=0)
    elif only == "best":
        games = games.filter(uuid__in=bests(sums))
    elif only == "trophy":
        games = games.filter(uuid__in=[each.game for each in sums.shelf.earned.values()])
    if q:
        games = games.filter(played_with(who, q))
    if month:
        games = started_between(games, month, Period(Span.MONTH, month).last_day)
    if mode:
        games = games.filter(mode__in=[mode, "two_player"] if mode == PARTY else [mode])
    if status:
        games = games.with_status(status, now)
    # An unfinished game's score is low only because it stopped.
    scored = has_status(Status.FINISHED, now) & counting.played_by_owner()
    finished_first = [Case(When(scored, then=0), default=1)]
    order = [*(finished_first if sort == "lowest" else ()), *ORDERS[sort or "newest"]]
    return started_between(games, since, until).order_by(*order)


def months_spanned(games: GameQuerySet) -> list[date]:
    """The first day of each month from the latest game's back to the earliest's."""
    starts = games.order_by("started_at").values_list("started_at", flat=True)
    first, last = starts.first(), starts.last()
    if not (first and last):
        return []
    months = [Period.containing(time.local_day(last), Span.MONTH)]
    while months[-1].first_day > time.local_day(first):
        months.append(months[-1].previous)
    return [month.first_day for month in months]


def neighbours(games: GameQuerySet, game: Game, now: datetime, sort: str) -> list[UUID | None]:
    """The ended games before and after this one: in time, unless they are sorted by a figure."""
    ended = games.filter(has_status(Status.FINISHED, now) | Q(logged_status=Status.ABANDONED))
    uuids, at = ended.values_list("uuid", flat=True), game.started_at
    if not ended.filter(pk=game.pk).exists():
        return [None, None]
    if sort in ("", "newest", "oldest"):
        earlier = uuids.filter(started_at__lte=at).exclude(started_at=at, pk__gte=game.pk)
        later = uuids.filter(started_at__gte=at).exclude(started_at=at, pk__lte=game.pk)
        return [
            earlier.order_by(*ORDERS["newest"]).first(),
            later.order_by(*ORDERS["oldest"]).first(),
        ]
    ids = [0, *ended.values_list("pk", flat=True), 0]
    place = ids.index(game.pk)
    return [uuids.filter(pk=ids[place + step]).first() for step in (-1, 1)]


def page_of(
    games: GameQuerySet, number: int, size: int
) -> tuple[Page[int], list[tuple[Game, bool]]]:
    """Returns a page, and its games each with whether an admin removed it.

    It pages by id, so that only one page's rows are joined.
    """
    ids = Paginator(games.values_list("pk", flat=True), size).get_page(number)
    on_page = games.filter(pk__in=list(ids)).select_related("review")
    marked = on_page.annotate(is_removed=ranking.is_removed())
    return ids, [(game, game.is_removed) for game in marked]  # type: ignore[attr-defined]


def share_of(game: Game) -> Share | None:
    return Share.objects.filter(game=game).first()


def share_named(token: str) -> Share | None:
    shares = Share.objects.select_related("game__player__user", "game__challenge")
    return shares.filter(token=token).first()


def latest_import(user: User) -> Import | None:
    return Import.objects.filter(user=user).first()
