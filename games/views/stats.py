from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games import time
from games.forms.history import DateRange
from games.forms.play import keyword
from games.presenters.stats import StatsPage, pictures
from games.queries import stats
from games.queries.games import mode_played_last
from games.queries.history import started_between
from games.rules import MODE_NAMES, mode_named
from games.views.access import own_games
from games.views.errors import problem


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    games, now = own_games(request), time.now()
    key = keyword(request.GET, "mode") or mode_played_last(games).figures_key
    group = stats.GROUPS.get(mode_named(key).figures_key if key in MODE_NAMES else key)
    if group is None:
        return problem(request, 400, f"Mode: choose one of {', '.join(stats.GROUPS)}.")
    dates = DateRange(request.GET)
    span = dates.cleaned_data if dates.is_valid() else {}
    games = started_between(games, span.get("since"), span.get("until"))
    shown = games.none() if dates.errors else games  # else they would seem to be for those dates
    last_day = min(filter(None, (span.get("until"), time.local_day(now))))
    context: StatsPage = {
        "group": group,
        "dates": dates,
        "since": str(span.get("since") or ""),
        "until": str(span.get("until") or ""),
        "bests": stats.bests(shown, group, now),
        "figures": stats.figures(shown, group, now),
        "window": stats.WINDOW,
        **pictures(stats.recent(shown, group, now), group.mode, last_day),
    }
    return render(request, "stats/page.html", context, status=400 if dates.errors else 200)
