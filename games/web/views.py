"""The pages that are the same for everyone, and the choice of a theme or a language."""

from functools import wraps
from typing import Any

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from games.core.games import games_of, has_record
from games.lib import time
from games.rules import CLASSIC, RUSH_PATTERNS, TRADITIONAL, daily
from games.rules.state import Roll
from games.web.errors import onward, page_it_came_from, problem
from games.web.forms import is_set, keyword
from games.web.preferences import THEME_COOKIE, THEMES, is_offered
from games.web.visitors import View, csrf_unless_cookieless, identify, is_cookieless, set_cookie

FELT = "#0c4a45"
ICONS = (("any", 192), ("any", 512), ("maskable", 512))  # drawn by `make icons`
# The turn that Rules shows.
_ROLLS = (Roll(dice=(5, 2, 5, 1, 5), held=()), Roll(dice=(5, 3, 5, 3, 5), held=(0, 2, 4)))
_FULL_HOUSE = TRADITIONAL.category("full_house")


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    context = {
        "cards": (TRADITIONAL, CLASSIC),
        "rolls": _ROLLS,
        "scored": _FULL_HOUSE,
        "points": _FULL_HOUSE.score(_ROLLS[-1].dice),
        "patterns": RUSH_PATTERNS,
        "first_day": daily.FIRST_DAY,
        "turns_over": daily.next_opens_at(time.now()),
    }
    return render(request, "web/rules.html", context)


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    who = identify(request)
    context = {
        "backs_up": connection.vendor == "sqlite",
        "days": settings.BACKUP_DAYS,
        "has_games": games_of(who).exists(),
        "has_data": has_record(who),
    }
    return render(request, "web/about.html", context)


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    """Forbids nothing, since a crawler must fetch a page to read its noindex."""
    return HttpResponse("User-agent: *\nDisallow:\n", "text/plain")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    """Redirects to the site's icon, for pages that name none, such as the admin's."""
    return redirect(static("games/icon.svg"))


@require_safe
@cache_control(private=True, max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    """Serves the web app manifest, which a phone needs to put the game on its home screen."""
    home = reverse("home")
    icons = [
        {
            "src": static(f"games/icons/{purpose}-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for purpose, size in ICONS
    ]
    app = {
        "name": "Yacht Dice",
        "short_name": "Yacht",
        "description": _("Yacht, the five-dice scorecard game."),
        "lang": get_language(),
        "start_url": home,
        "scope": home,
        "display": "standalone",
        "theme_color": FELT,
        "background_color": FELT,
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")


@csrf_unless_cookieless
@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    chosen = keyword(request.POST, "theme")
    if chosen not in THEMES:
        return problem(request, 400, _("Theme: choose light, dark or device."))
    return _back_with(request, THEME_COOKIE, chosen)


@csrf_unless_cookieless
@require_POST
def language(request: HttpRequest) -> HttpResponse:
    """Remembers a language. One that the site lacks leaves the choice to the browser again."""
    chosen = keyword(request.POST, "language")
    return _back_with(request, settings.LANGUAGE_COOKIE_NAME, chosen if is_offered(chosen) else "")


def keeps_step(view: View) -> View:
    """Lets a page with a review's steps take the choice of a theme or a language itself.

    Without scripts, only a form that posts to its own page keeps the step after the address's #.
    """

    @csrf_unless_cookieless
    @wraps(view)
    def choosing(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        if "theme" in request.POST:
            return theme(request)
        return language(request) if "language" in request.POST else view(request, **kwargs)

    return choosing


def _back_with(request: HttpRequest, cookie: str, value: str) -> HttpResponse:
    """Leads back to the page that sent the form, with the cookie set.

    With `redraw`, the form is that page's own, and is passed on so that what it holds is kept.
    """
    back = onward(request, page_it_came_from(request))
    if is_cookieless(request):
        sentence = _("Allow cookies to choose a language or a theme.")
        response = problem(request, 200, sentence, page_it_came_from(request), is_stale=True)
    else:
        response = HttpResponseRedirect(back, preserve_request=is_set(request.GET, "redraw"))
    set_cookie(response, cookie, value)
    return response
