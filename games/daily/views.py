"""The leaderboards of a day, a week and a month, the comparison with best play, the reminder."""

from datetime import date
from math import ceil

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.core.addresses import Addresses, absolute
from games.core.games import first_attempt, targets_of
from games.core.log import state_of
from games.daily import period_pages
from games.daily.leaderboards import PAGE_SIZE, Leaderboard
from games.daily.pages import day_page
from games.daily.period_pages import period_page
from games.daily.periods import ClubPeriodLeaderboard, PeriodLeaderboard, SitePeriodLeaderboard
from games.daily.reminder import calendar_file
from games.lib import time
from games.review import side_by_side
from games.review.views import show_review
from games.rules import State, Status, daily
from games.rules.periods import Period
from games.rules.translation import translatable
from games.solver.review import has_review
from games.web.access import club_asked_for, own_games
from games.web.downloads import download, long_request
from games.web.errors import NotFound, problem, refusal_as_404
from games.web.forms import PageForm, keyword
from games.web.privacy import may_see_names
from games.web.views import keeps_step
from games.web.visitors import identify, token_of

_BAD_PAGE = translatable("Page: enter a whole number from 1 to 1,000,000.")


def day_named(text: str | None) -> date:
    try:
        day = date.fromisoformat(text) if text else time.today()
    except ValueError:
        raise NotFound(_("That isn’t a date. Enter one like 2026-12-25.")) from None
    with refusal_as_404():
        daily.check_exists(day, time.now())
    return day


@require_safe
def day_leaderboard(request: HttpRequest, day: str | None = None) -> HttpResponse:
    when, form, tab = (
        day_named(day),
        PageForm(request.GET),
        keyword(request.GET, "board") or "first",
    )
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    if tab not in ("first", "best"):
        return problem(request, 400, _("The field “board” must be first or best."))
    number = form.cleaned_data["page"] if keyword(request.GET, "page") else None
    context = day_page(identify(request), when, tab, number, time.now(), club_asked_for(request))
    if not may_see_names(request):
        context["listing"] = None
    return render(request, "daily/page.html", context)


@keeps_step
@require_safe
def beside_best_play(request: HttpRequest, day: str) -> HttpResponse:
    """Shows the first attempt's review, which has the comparison, or else that alone."""
    when = day_named(day)
    state = ended_first_attempt(request, when)
    if has_review(state) and (first := first_attempt(own_games(request), when)):
        return show_review(request, first)
    back = Addresses(token=token_of(request)).day(when)
    return render(
        request, "review/side_by_side.html", side_by_side.beside_best_play(state, when, back)
    )


def ended_first_attempt(request: HttpRequest, day: date) -> State:
    """The state of the visitor's first attempt, or a 404 until it has ended.

    Before then, another game's turns would give away the day's dice.
    """
    first = first_attempt(own_games(request), day)
    if first is None or first.status(time.now()) is Status.PLAYING:
        raise NotFound(_("Play this Daily first. Comparing would give away the dice."))
    with refusal_as_404():
        return state_of(first)


@require_safe
def day_json(request: HttpRequest, day: str) -> HttpResponse:
    when, form = day_named(day), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    page = form.cleaned_data["page"]
    first, best = Leaderboard.both(when, club_asked_for(request))
    return JsonResponse(
        {
            "date": when,
            **targets_of(when)._asdict(),
            "closed": daily.is_closed(when, time.now()),
            "page": page,
            "pages": max(1, ceil(best.size / PAGE_SIZE)),
            "first_attempts": [
                {"rank": place.rank, "name": place.name, "score": place.score}
                for place in first.page(page)
            ],
            "best_attempts": [
                {"rank": place.rank, "name": place.name, "score": place.score, "tries": place.tries}
                for place in best.page(page)
            ],
        }
    )


def _period_leaderboard(request: HttpRequest, key: str) -> PeriodLeaderboard:
    with refusal_as_404():
        period = Period.named(key)
        period.check_exists(time.now())
    club = club_asked_for(request)
    return ClubPeriodLeaderboard(period, club) if club else SitePeriodLeaderboard(period)


@require_safe
def period_leaderboard(request: HttpRequest, period: str) -> HttpResponse:
    leaderboard, form = _period_leaderboard(request, period), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    context = period_page(leaderboard, identify(request), form.cleaned_data["page"], time.now())
    return render(request, "daily/periods/page.html", context)


@require_safe
def period_json(request: HttpRequest, period: str) -> HttpResponse:
    leaderboard, form = _period_leaderboard(request, period), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    return JsonResponse(
        period_pages.period_json(leaderboard, form.cleaned_data["page"], time.now())
    )


@require_safe
@long_request
def period_csv(request: HttpRequest, period: str) -> StreamingHttpResponse:
    leaderboard = _period_leaderboard(request, period)
    return download(period_pages.period_csv(leaderboard), f"yacht-table-{leaderboard.period}.csv")


_HOUR = forms.IntegerField(min_value=0, max_value=23)


@require_safe
def reminder(request: HttpRequest) -> HttpResponse:
    try:
        hour = _HOUR.clean(request.GET.get("hour", "18"))
    except forms.ValidationError:
        return problem(request, 400, _("Hour: choose one from 0 to 23."))
    address = absolute(request, f"{reverse('home')}?daily=1")
    return HttpResponse(
        calendar_file(address, hour, time.now()),
        "text/calendar; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="yacht-daily.ics"'},
    )
