"""The History page, a game's record, the exports, and a shared scorecard."""

from collections.abc import Callable
from functools import partial, wraps
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import (
    HttpRequest,
    HttpResponse,
    JsonResponse,
    StreamingHttpResponse,
)
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core.addresses import absolute
from games.core.log import salvaged
from games.history import exports, queries
from games.history.forms import HistoryFilter
from games.history.pages import by_day, row, shared_page
from games.history.queries import share_named
from games.lib import time
from games.review.views import seat_asked_for
from games.rules.translation import translatable
from games.web import visitors
from games.web.access import own_games, own_snapshot, owner_name
from games.web.downloads import download, long_request
from games.web.errors import NotFound
from games.web.forms import is_set
from games.web.visitors import token_of

PAGE_SIZE = 25
SIGNED_OUT = translatable(
    "You have been signed out, so nothing was exported. Sign in, and export again."
)

Export = Callable[[HttpRequest], HttpResponseBase]


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, now = HistoryFilter(request.GET), time.now()
    if not form.is_valid():
        return render(request, "history/page.html", {"form": form}, status=400)
    own, filters = own_games(request), form.chosen
    matching = queries.matching(own, now, **filters)
    ids, games = queries.page_of(matching, form.cleaned_data["page"], PAGE_SIZE)
    rows = [row(game, is_removed, now) for game, is_removed in games]
    days = by_day(rows, own, now, token_of(request), filters) if rows else []
    context = {"form": form, "page": ids, "rows": rows, "days": days, "is_filtered": bool(filters)}
    return render(request, "history/page.html", context)


@require_safe
def record(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game, log, now = own_snapshot(request, uuid)
    return JsonResponse(exports.record(game, salvaged(game, log)[0], owner_name(request), now))


def _unless_signed_out(export: Export) -> Export:
    """Makes an export send someone who has been signed out to sign in.

    A page left open would otherwise hand them an empty file. An account's pages mark their links
    with `signed_in`, and a program gives itself away by its dead session cookie.
    """

    @wraps(export)
    def checked(request: HttpRequest) -> HttpResponseBase:
        had_session = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        if not request.user.is_authenticated and (
            is_set(request.GET, "signed_in") or (had_session and not own_games(request).exists())
        ):
            messages.warning(request, _(SIGNED_OUT))
            return redirect_to_login(reverse("history"))
        return export(request)

    return checked


@require_safe
@_unless_signed_out
@long_request
def export_csv(request: HttpRequest) -> StreamingHttpResponse:
    text = exports.history_csv(own_games(request), owner_name(request), time.now())
    return download(text, "yacht-history.csv")


@require_safe
@_unless_signed_out
@long_request
def export_json(request: HttpRequest) -> StreamingHttpResponse:
    text = exports.history_json(own_games(request), owner_name(request), time.now())
    return download(text, "yacht-history.json", "application/json")


@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    now, found = time.now(), share_named(token)
    if found is None:
        raise NotFound(_("There is no scorecard at this link. Its owner may have withdrawn it."))
    who, seat = visitors.identify(request), seat_asked_for(request, found.game)
    context = shared_page(found, who, now, partial(absolute, request), seat)
    return render(request, "history/shared.html", context)
