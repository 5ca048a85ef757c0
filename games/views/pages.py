from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from games.rules import CLASSIC, RUSH_PATTERNS, TRADITIONAL, daily


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {
        "cards": (TRADITIONAL, CLASSIC),
        "patterns": RUSH_PATTERNS,
        "first_day": daily.FIRST_DAY,
    }
    return render(request, "rules.html", context)


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    """For the pages that name no icon, such as the admin's."""
    return redirect(static("games/icon.svg"))
