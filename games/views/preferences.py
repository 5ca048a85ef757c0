"""The choices that a browser remembers in a cookie."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.forms.play import keyword
from games.themes import THEME_COOKIE, THEMES
from games.views.errors import page_it_came_from, problem
from games.visitors import set_lasting_cookie


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    chosen = keyword(request.POST, "theme")
    if chosen not in THEMES:
        return problem(request, 400, _("Theme: choose light, dark or device."))
    return _back_with(request, THEME_COOKIE, chosen)


def _back_with(request: HttpRequest, cookie: str, value: str) -> HttpResponse:
    """Leads back to the page that sent the form, with the cookie set."""
    response = HttpResponseRedirect(page_it_came_from(request) or reverse("home"))
    set_lasting_cookie(response, cookie, value)
    return response
