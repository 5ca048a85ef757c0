"""The admin's list of Dailies, each day's attempts, and their CSV."""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Paginator
from django.http import HttpRequest, StreamingHttpResponse
from django.template.defaultfilters import floatformat
from django.urls import URLPattern
from django.utils.decorators import method_decorator

from games.core import counting, ranking
from games.core.log import in_batches
from games.daily.leaderboards import Leaderboard
from games.models import DailyBoard
from games.moderation import attempts, evidence
from games.rules import MODES, daily, face
from games.rules.dice import DICE, ROLLS_PER_TURN
from games.web import charts
from games.web.admin import ReadOnlyAdmin
from games.web.downloads import csv_heading, csv_rows, download, long_request

_HEADINGS = (  # with the order that a first click gives
    ("Player", "player"),
    ("Attempt", "attempt"),
    ("Score", "-score"),
    ("Rank", "rank"),
    ("Gap to perfect", "gap"),
    ("Luck", "-luck"),
    ("Choices", "-cost"),
    ("Evidence", "-evidence"),
    ("Started", "started"),
    ("Duration", "duration"),
)
_CSV_COLUMNS = (
    *("game", "player", "attempt", "status", "score", "first_rank", "best_rank"),
    *("unranked_because", "gap_to_perfect", "luck", "cost", "started_at_utc", "seconds"),
    *("evidence", "flagged", "flagged_because"),
)


def _reverse(sort: str) -> str:
    return sort[1:] if sort.startswith("-") else f"-{sort}"


def _summary_column(name: str) -> Callable[[DailyBoard], Any]:
    @admin.display(description=name)
    def column(day: DailyBoard) -> Any:
        value = getattr(day.summary, name)  # type: ignore[attr-defined]
        return value if value is None else floatformat(value, "g")

    column.__name__ = name
    return column


@admin.register(DailyBoard)
class DailyBoardAdmin(ReadOnlyAdmin[DailyBoard]):
    list_display = [
        "date",
        *map(_summary_column, ("players", "attempts", "finished", "median", "top")),
        "best_play",
        "perfect",
        _summary_column("removed"),
    ]
    list_per_page = 31
    date_hierarchy = "date"
    allowed_lookups = ("date__year", "date__month", "date__day")
    change_list_template = "moderation/days.html"
    change_form_template = "moderation/day.html"

    @admin.display(ordering="par")
    def best_play(self, day: DailyBoard) -> int:
        return day.par

    def get_urls(self) -> list[URLPattern]:
        return [self.object_route("csv", self.csv_view), *super().get_urls()]

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        changelist = super().get_changelist_instance(request)
        summaries = attempts.summaries([day.date for day in changelist.result_list])
        for day in changelist.result_list:
            day.summary = summaries[day.date]
        return changelist

    def page_context(self, request: HttpRequest, day: DailyBoard) -> dict[str, Any]:
        sort = request.GET.get("sort", "")
        if sort.removeprefix("-") not in attempts.SORTS:
            sort = "-score"
        games = attempts.sorted_attempts(day.date, sort.removeprefix("-"), sort.startswith("-"))
        if only_first := request.GET.get("only") == "first":
            games = games.filter(counting.first_attempts())
        ids = Paginator(games.values_list("pk", flat=True), 50).get_page(request.GET.get("page"))
        first, best = Leaderboard.both(day.date)
        on_page = list(attempts.with_owners(games.filter(pk__in=list(ids))))
        seed, turns = daily.seed_of(day.date), range(MODES["daily"].rounds or 0)
        return {
            "summary": attempts.summaries([day.date])[day.date],
            "streams": [
                [[face(seed, die, turn, n) for n in range(ROLLS_PER_TURN)] for turn in turns]
                for die in DICE
            ],
            "histogram": charts.histogram(first.scores) if first.size else None,
            "headings": [(name, _reverse(key) if key == sort else key) for name, key in _HEADINGS],
            "only_first": only_first,
            "sort": sort,
            "page": ids,
            "attempts": attempts.attempts(on_page, (first, best), day.perfect),
        }

    @method_decorator(long_request)
    def csv_view(self, request: HttpRequest, pk: int) -> StreamingHttpResponse:
        day = self.permitted_object(request, pk)
        return download(_csv(day), f"yacht-daily-{day.date}.csv")


def _csv(day: DailyBoard) -> Iterator[str]:
    yield csv_heading(_CSV_COLUMNS)
    leaderboards = Leaderboard.both(day.date)
    for batch in in_batches(attempts.with_owners(ranking.dailies().filter(date=day.date))):
        yield csv_rows(map(_csv_row, attempts.attempts(batch, leaderboards, day.perfect)))


def _csv_row(attempt: attempts.Attempt) -> list[Any]:
    game = attempt.game
    review = getattr(game, "review", None)
    weight = evidence.of_game(game)
    return [
        *(game.uuid, str(game.player), "first" if counting.is_first_attempt(game) else "replay"),
        *(game.logged_status, game.score, attempt.first_rank, attempt.best_rank),
        *(attempt.unranked_because, attempt.gap),
        *((review.luck, review.cost) if review else (None, None)),
        game.started_at,
        round(attempt.duration.total_seconds()) if attempt.duration is not None else None,
        weight.evidence if weight else None,
        *(("yes", weight.why) if weight and weight.reasons else ("", "")),
    ]
