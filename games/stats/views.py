"""A player's overview, and each mode's own figures."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core.games import mode_played_last, started_between
from games.lib import time
from games.rules import MODE_NAMES, mode_named
from games.stats import overview, queries, services
from games.stats.overview import NoSuchYear
from games.stats.pages import ENOUGH_TO_CHART, mode_charts, scores_over_time
from games.web.access import own_games
from games.web.errors import problem
from games.web.forms import DateRange, NumberField, keyword
from games.web.visitors import identify, token_of


class YearForm(forms.Form):
    year = NumberField(required=False)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    if any(keyword(request.GET, name) for name in ("mode", "since", "until")):
        return _mode_page(request)
    form = YearForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _("Year: enter one like 2026."))
    services.fill_own_feats(own_games(request))
    try:
        who, year = identify(request), form.cleaned_data["year"]
        sums = services.add_up(who, time.now())
        context = overview.overview_page(who, sums, year, token_of(request))
    except NoSuchYear as refusal:
        return problem(request, 400, str(refusal))
    return render(request, "stats/overview.html", context)


@require_safe
def overview_json(request: HttpRequest) -> HttpResponse:
    services.fill_own_feats(own_games(request))
    who = identify(request)
    return JsonResponse(overview.overview_json(who, services.add_up(who, time.now())))


def _mode_page(request: HttpRequest) -> HttpResponse:
    games, now = own_games(request), time.now()
    key = keyword(request.GET, "mode") or mode_played_last(games).figures_key
    group = queries.GROUPS.get(mode_named(key).figures_key if key in MODE_NAMES else key)
    if group is None:
        sentence = _("Mode: choose one of %(modes)s.") % {"modes": ", ".join(queries.GROUPS)}
        return problem(request, 400, sentence)
    dates = DateRange(request.GET)
    span = dates.cleaned_data if dates.is_valid() else {}
    shown = started_between(games, span.get("since"), span.get("until"))
    shown = games.none() if dates.errors else shown  # else they would seem to be for those dates
    recent, scores = queries.recent(shown, group, now), queries.latest_scores(shown, group, now)
    if dates.errors or any(span.values()):
        totals = queries.add_totals({}, shown, now)
    else:
        totals = services.add_up(identify(request), now).totals
    context: dict[str, Any] = {
        "group": group,
        "dates": dates,
        "since": str(span.get("since") or ""),
        "until": str(span.get("until") or ""),
        "bests": queries.groups_played(totals),
        "figures": queries.figures(totals, group, scores),
        "window": queries.WINDOW,
        "is_empty": not recent.faces,
        "scores": scores_over_time(scores, group.mode, token_of(request)),
        "enough": ENOUGH_TO_CHART,
        **mode_charts(recent, group.mode),
    }
    return render(request, "stats/page.html", context, status=400 if dates.errors else 200)
