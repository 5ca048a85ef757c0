from datetime import date
from math import ceil

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games import time
from games.forms.history import PageForm
from games.presenters.daily import day_page
from games.queries import daily as boards
from games.rules import Refusal, daily
from games.views.errors import NotFound, problem
from games.visitors import identify

_BAD_PAGE = "Page: give a whole number from 1 to 1,000,000."


def _day(text: str | None) -> date:
    try:
        day = date.fromisoformat(text) if text else time.today()
        daily.check_exists(day, time.now())
    except ValueError:
        raise NotFound("There is no such date. Write one like 2026-12-25.") from None
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    return day


@require_safe
def board(request: HttpRequest, day: str | None = None) -> HttpResponse:
    when, form = _day(day), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    context = day_page(identify(request), when, form.cleaned_data["page"], time.now())
    return render(request, "daily/page.html", context)


@require_safe
def board_json(request: HttpRequest, day: str) -> HttpResponse:
    when, form = _day(day), PageForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, _BAD_PAGE)
    page, (first, best) = form.cleaned_data["page"], boards.Ranking.both(when)
    return JsonResponse(
        {
            "date": when,
            **boards.marks_of(when)._asdict(),
            "closed": daily.is_closed(when, time.now()),
            "page": page,
            "pages": max(1, ceil(best.size / boards.PAGE_SIZE)),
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
