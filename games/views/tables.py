from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games import time
from games.rules import Refusal
from games.rules.periods import Period
from games.views.errors import NotFound


def _period(key: str) -> Period:
    try:
        period = Period.named(key)
        period.check_exists(time.now())
    except Refusal as refusal:
        raise NotFound(str(refusal)) from None
    return period


@require_safe
def page(request: HttpRequest, period: str) -> HttpResponse:
    found = _period(period)
    context = {"period": found, "day": min(found.last_day, time.today())}
    return render(request, "tables/page.html", context)
