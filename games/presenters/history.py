"""A page of a player's games."""

from datetime import datetime
from typing import NamedTuple, NotRequired, TypedDict

from django.core.paginator import Page
from django.forms import Form

from games.models import Game
from games.policies import disclosure, ranking
from games.presenters.review import WholePoints, in_whole_points

_TAGS = {ranking.Unranked.LATE: "Unranked", ranking.Unranked.REMOVED: "Taken off the board"}


class Row(NamedTuple):
    game: Game
    status: str
    verdict: WholePoints | None
    has_review: bool
    unranked: str


class HistoryPage(TypedDict):
    form: Form
    page: NotRequired[Page[int]]
    rows: NotRequired[list[Row]]
    is_filtered: NotRequired[bool]


def row(game: Game, is_removed: bool, now: datetime) -> Row:
    review, reason = getattr(game, "review", None), ranking.why_unranked(game, removed=is_removed)
    return Row(
        game,
        game.status(now).value,
        in_whole_points(game.score, review.luck, review.cost) if review else None,
        has_review=not disclosure.why_no_review(game),
        unranked=_TAGS.get(reason, "") if reason else "",
    )
