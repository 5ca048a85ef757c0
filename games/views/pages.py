"""The pages that are the same for everyone: the rules, About, the icon and the manifest."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.lib import time
from games.rules import CLASSIC, RUSH_PATTERNS, TRADITIONAL, daily
from games.rules.state import Roll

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
    return render(request, "rules.html", context)


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "about.html")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    """Asks crawlers to leave the costly and endless pages alone.

    Links that people send stay open, so that a preview can be made and their noindex be read.
    """
    closed = ("accounts/", "admin/", "analyse", "continue/", "games/", "history/", "practice/")
    return render(request, "robots.txt", {"closed": closed}, content_type="text/plain")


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
