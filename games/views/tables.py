from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.lib import time
from games.presenters.tables import table_csv, table_json, table_page
from games.queries.club_boards import ClubTable
from games.queries.tables import SiteTable, Table
from games.rules import Refusal
from games.rules.periods import Period
from games.web.access import club_asked_for
from games.web.downloads import download, long_request
from games.web.errors import NotFound, problem
from games.web.forms import PageForm
from games.web.visitors import identify

_BAD_PAGE = _("Page: give a whole number from 1 to 1,000,000.")


def _table(request: HttpRequest, key: str) -> Table:
    try:
        period = Period.named(key)
        period.check_exists(time.now())
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    club = club_asked_for(request)
    return ClubTable(period, club) if club else SiteTable(period)


@require_safe
def page(request: HttpRequest, period: str) -> HttpResponse:
    table, form = _table(request, period), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    context = table_page(table, identify(request), form.cleaned_data["page"], time.now())
    return render(request, "tables/page.html", context)


@require_safe
def as_json(request: HttpRequest, period: str) -> HttpResponse:
    table, form = _table(request, period), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    return JsonResponse(table_json(table, form.cleaned_data["page"], time.now()))


@require_safe
@long_request
def as_csv(request: HttpRequest, period: str) -> StreamingHttpResponse:
    table = _table(request, period)
    return download(table_csv(table), f"yacht-table-{table.period}.csv")
