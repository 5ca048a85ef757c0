"""The choices that a browser remembers in a cookie."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.forms.play import keyword
from games.languages import is_offered
from games.themes import THEME_COOKIE, THEMES
from games.views.errors import onward, page_it_came_from, problem
from games.visitors import set_lasting_cookie


@require_POST
def theme(request: HttpRequest) -> HttpResponse:
    chosen = keyword(request.POST, "theme")
    if chosen not in THEMES:
        return problem(request, 400, _("Theme: choose light, dark or device."))
    return _back_with(request, THEME_COOKIE, chosen)


@require_POST
def language(request: HttpRequest) -> HttpResponse:
    """Remembers a language. One that the site lacks leaves the choice to the browser again."""
    chosen = keyword(request.POST, "language")
    return _back_with(request, settings.LANGUAGE_COOKIE_NAME, chosen if is_offered(chosen) else "")


def _back_with(request: HttpRequest, cookie: str, value: str) -> HttpResponse:
    """Leads back to the page that sent the form, with the cookie set."""
    response = HttpResponseRedirect(page_it_came_from(request) or onward(request))
    set_lasting_cookie(response, cookie, value)
    return response
