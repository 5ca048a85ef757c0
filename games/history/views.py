"""The History page, a game's record, the exports, Import, and a shared scorecard."""

from collections.abc import Callable
from functools import partial, wraps
from typing import cast
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core.addresses import Addresses, absolute
from games.core.log import salvaged
from games.history import exports, imports, queries, services
from games.history.forms import HistoryFilter
from games.history.pages import (
    by_day,
    filters_in_force,
    import_report,
    shared_page,
    small_scorecard,
)
from games.history.personal import personal_data
from games.history.queries import share_named
from games.lib import time
from games.models import User
from games.review.views import seat_asked_for
from games.rules import Refusal
from games.rules.translation import translatable
from games.stats.services import add_up
from games.web import limits, visitors
from games.web.access import get_or_post, own_games, own_snapshot, owner_name
from games.web.downloads import download, long_request
from games.web.errors import NotFound
from games.web.forms import history_filters, is_set, keyword
from games.web.old_cookies import OLD_SESSION_COOKIE
from games.web.views import keeps_step
from games.web.visitors import token_of

PAGE_SIZE = 25
REFRESH_SECONDS = 2
READING_SECONDS = 6  # for a refusal, before the progress carries on
SIGNED_OUT = translatable(
    "You’ve been signed out, so nothing was downloaded. Sign in and try again."
)

Export = Callable[[HttpRequest], HttpResponseBase]


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, who = HistoryFilter(request.GET), visitors.identify(request)
    form.offer_months(queries.months_spanned(own_games(request)))
    if not form.is_valid():
        return render(request, "history/page.html", {"form": form}, status=400)
    sums = add_up(who, time.now())
    matching = queries.matching(who, sums, **form.chosen)
    ids, games = queries.page_of(matching, form.cleaned_data["page"], PAGE_SIZE)
    addresses = Addresses(token=token_of(request), filters=history_filters(request.GET))
    rows = [small_scorecard(game, is_removed, sums, addresses) for game, is_removed in games]
    context = {
        "form": form,
        "page": ids,
        "rows": rows,
        "days": by_day(rows),
        "in_force": filters_in_force(form.in_force(), addresses),
    }
    return render(request, "history/page.html", context)


@require_safe
def record(request: HttpRequest, uuid: UUID) -> HttpResponse:
    game, log, now = own_snapshot(request, uuid)
    return JsonResponse(exports.record(game, *salvaged(game, log), owner_name(request), now))


def _unless_signed_out(export: Export) -> Export:
    """Makes an export send someone who has been signed out to sign in.

    A page left open would otherwise hand them an empty file. An account's pages mark their links
    with `signed_in`, and a program gives itself away by its dead session cookie.
    """

    @wraps(export)
    def checked(request: HttpRequest) -> HttpResponseBase:
        names = (settings.SESSION_COOKIE_NAME, OLD_SESSION_COOKIE)
        had_session = any(map(request.COOKIES.get, names))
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
    return download(text, _file_name(request, "csv"))


@require_safe
@_unless_signed_out
@long_request
def export_json(request: HttpRequest) -> StreamingHttpResponse:
    personal = personal_data(visitors.identify(request))
    text = exports.history_json(own_games(request), owner_name(request), time.now(), **personal)
    return download(text, _file_name(request, "json"), "application/json")


def _file_name(request: HttpRequest, kind: str) -> str:
    """An export's name, which tells apart those of a family that shares a Downloads folder."""
    stem = slugify(f"yacht-history {request.user.get_username()}", allow_unicode=True)
    return f"{stem}.{kind}"


@get_or_post
@login_required
def import_games(request: HttpRequest) -> HttpResponse:
    if "add" in request.POST or "drop" in request.POST:
        add, drop = keyword(request.POST, "add"), keyword(request.POST, "drop")
        services.answer_import(cast(User, request.user), add or drop, add=bool(add))
        return redirect("import")
    return _take_file(request) if request.method == "POST" else _import_page(request)


def _import_page(request: HttpRequest, status: int = 200, refusal: str = "") -> HttpResponse:
    user = cast(User, request.user)
    latest = queries.latest_import(user)
    action = f"{reverse('import')}?{limits.upload_ticket(user.pk)}"
    context = import_report(latest) | {"action": action, "refusal": refusal}
    response = render(request, "history/import.html", context, status=status)
    if latest and latest.is_under_way:
        seconds = READING_SECONDS if refusal else REFRESH_SECONDS
        response["Refresh"] = f"{seconds}; url={reverse('import')}"
    return response


@long_request
def _take_file(request: HttpRequest) -> HttpResponse:
    user, file = cast(User, request.user), request.FILES.get("file")
    if file is None:
        return _import_page(request, 422, _("Choose a file to import."))
    if (file.size or 0) > imports.MOST_BYTES:
        return _import_page(request, 413, str(imports.TooLarge()))
    if not limits.count_import(user.pk, time.now()):
        sentence = _("You’ve reached this site’s hourly limit for files. Try again later.")
        return _import_page(request, 429, sentence)
    try:
        services.start_import(user, file.read(), ask=is_set(request.POST, "ask"))
    except Refusal as refusal:
        status = {imports.TooLarge: 413, services.ImportUnderWay: 409}.get(type(refusal), 422)
        return _import_page(request, status, str(refusal))
    return redirect("import")


@keeps_step
@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    now, found = time.now(), share_named(token)
    if found is None:
        raise NotFound(
            _("There’s no scorecard at this link. Its owner may have stopped sharing it.")
        )
    who, seat = visitors.identify(request), seat_asked_for(request, found.game)
    context = shared_page(found, who, now, partial(absolute, request), seat)
    return render(request, "history/shared.html", context)
