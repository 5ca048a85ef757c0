"""A page of a player's games, each as a small scorecard."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple, NotRequired, TypedDict

from django.core.paginator import Page
from django.forms import Form
from django.utils.translation import gettext_noop

from games.core import counting, disclosure, ranking
from games.core.addresses import Addresses
from games.core.games import best_game
from games.lib import time
from games.models import Game, GameQuerySet
from games.review.verdicts import WholePoints, in_whole_points, verdict_on
from games.rules.cards import YACHT
from games.rules.translation import translated
from games.solver.trophies import Trophy
from games.stats.queries import GROUPS
from games.stats.trophies import shelf

_TAGS = {
    ranking.Unranked.LATE: gettext_noop("Unranked"),
    ranking.Unranked.REMOVED: gettext_noop("Taken off the board"),
}


class Row(NamedTuple):
    game: Game
    status: str
    verdict: WholePoints | None
    has_review: bool
    unranked: str


class SmallScorecard(NamedTuple):
    row: Row
    address: str
    verdict: str
    boxes: list[str]  # each category: open, zero, scored or yacht
    is_best: bool
    trophies: list[Trophy]


class HistoryPage(TypedDict):
    form: Form
    page: NotRequired[Page[int]]
    rows: NotRequired[list[Row]]
    days: NotRequired[list[tuple[date, list[SmallScorecard]]]]
    is_filtered: NotRequired[bool]


def row(game: Game, is_removed: bool, now: datetime) -> Row:
    review, reason = getattr(game, "review", None), ranking.why_unranked(game, removed=is_removed)
    return Row(
        game,
        game.status(now).value,
        in_whole_points(game.score, review.luck, review.cost) if review else None,
        has_review=not disclosure.why_no_review(game),
        unranked=translated(_TAGS.get(reason, "")) if reason else "",
    )


def by_day(
    rows: Sequence[Row],
    games: GameQuerySet,
    now: datetime,
    token: str,
    filters: Mapping[str, object],
) -> list[tuple[date, list[SmallScorecard]]]:
    """Groups neighbouring rows by the day that they began. `games` is all of the player's."""
    own, addresses = shelf(games, now), Addresses(token=token)
    groups = [group for group in GROUPS.values() if not group.is_apart]
    bests = {best_game(group.within(games), now) for group in groups}
    cards = [
        SmallScorecard(
            each,
            addresses.link(each.game.get_absolute_url(), **filters),
            _verdict(each),
            _boxes(each.game),
            each.game in bests,
            own.won_in(each.game),
        )
        for each in rows
    ]
    days = groupby(cards, key=lambda card: time.local_day(card.row.game.started_at))
    return [(day, list(each)) for day, each in days]


def _verdict(row: Row) -> str:
    game = row.game
    if not row.verdict or counting.dice_were_known(game):
        return ""
    return verdict_on(game.mode_rules.card, game.score, game.review.cost).words


def _boxes(game: Game) -> list[str]:
    boxes = []
    for category in game.mode_rules.categories:
        points = game.points.get(category.key)
        scored = "yacht" if category is YACHT else "scored"
        boxes.append("open" if points is None else scored if points else "zero")
    return boxes
