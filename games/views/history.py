from collections.abc import Iterable
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games import time
from games.forms.history import HistoryFilter
from games.presenters import exports
from games.presenters.history import HistoryPage, row
from games.queries import history
from games.queries.log import salvaged
from games.views.access import own_games, own_snapshot, owner_name
from games.views.long_requests import long_request

PAGE_SIZE = 25


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, now = HistoryFilter(request.GET), time.now()
    if not form.is_valid():
        return render(request, "history/page.html", HistoryPage(form=form), status=400)
    filters = dict(form.cleaned_data)
    number = filters.pop("page")
    matching = history.matching(own_games(request), now, **filters)
    ids, games = history.page_of(matching, number, PAGE_SIZE)
    rows = [row(game, is_removed, now) for game, is_removed in games]
    context = HistoryPage(form=form, page=ids, rows=rows, is_filtered=any(filters.values()))
    return render(request, "history/page.html", context)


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
