from collections.abc import Iterable
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games import time
from games.forms.history import HistoryFilter
from games.models import Game
from games.presenters import exports
from games.presenters.review import in_whole_points
from games.queries import history
from games.queries.log import salvaged
from games.views.access import own_games, own_snapshot, owner_name
from games.views.long_requests import long_request

PAGE_SIZE = 25


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, now = HistoryFilter(request.GET), time.now()
    if not form.is_valid():
        return render(request, "history/page.html", {"form": form}, status=400)
    filters = dict(form.cleaned_data)
    number = filters.pop("page")
    matching = history.matching(own_games(request), now, **filters)
    # Paged by id alone, so that only one page of games is ever joined and loaded.
    ids = Paginator(matching.values_list("pk", flat=True), PAGE_SIZE).get_page(number)
    games = history.with_removal(matching.filter(pk__in=list(ids))).select_related("review")
    context = {
        "form": form,
        "page": ids,
        "rows": [(game, game.status(now).value, _verdict(game)) for game in games],
        "is_filtered": any(filters.values()),
    }
    return render(request, "history/page.html", context)


def _verdict(game: Game) -> dict[str, int] | None:
    review = getattr(game, "review", None)
    return in_whole_points(game.score, review.luck, review.cost) if review else None


@require_safe
def record(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game, log, now = own_snapshot(request, uuid)
    return JsonResponse(exports.record(game, salvaged(game, log)[0], owner_name(request), now))


@require_safe
@long_request
def export_csv(request: HttpRequest) -> StreamingHttpResponse:
    text = exports.history_csv(own_games(request), owner_name(request), time.now())
    return download(text, "yacht-history.csv")


@require_safe
@long_request
def export_json(request: HttpRequest) -> StreamingHttpResponse:
    text = exports.history_json(own_games(request), owner_name(request), time.now())
    return download(text, "yacht-history.json", "application/json")


def download(
    text: Iterable[str], name: str, content_type: str = "text/csv; charset=utf-8"
) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(text, content_type, headers=headers)
