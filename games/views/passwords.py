"""What YACHT_PASSWORDS=off closes."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from games.web.errors import problem

_IN_A_ROUTES_NAME = ("password", "reauthenticat", "account_signup", "user_add")


class CloseWhenOff(MiddlewareMixin):
    """Middleware that refuses every page about a password, and every form that sends one."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if settings.PASSWORDS or not request.resolver_match:
            return None
        route = request.resolver_match.view_name
        if route == "account_signup" and request.method == "GET":  # invitations lead there
            return HttpResponseRedirect(f"{reverse('account_login')}?{request.GET.urlencode()}")
        sends_one = any("password" in field for field in request.POST)
        if sends_one or any(word in route for word in _IN_A_ROUTES_NAME):
            sentence = _("This site uses no passwords. Sign in with %(provider)s.")
            return problem(request, 403, sentence % {"provider": settings.SINGLE_SIGN_ON})
        return None


def ways_in(request: HttpRequest) -> dict[str, object]:
    """Context processor that says whether there are passwords, and names any provider."""
    return {"passwords": settings.PASSWORDS, "provider": settings.SINGLE_SIGN_ON}
