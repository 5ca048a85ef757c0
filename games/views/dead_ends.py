"""Keeps any route from leaving a person on an empty error, or at an address that takes a form."""

from collections.abc import Callable
from urllib.parse import parse_qs, urlsplit

from django.contrib import messages
from django.contrib.auth import REDIRECT_FIELD_NAME
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.views.errors import page_it_came_from, problem

_Handler = Callable[[HttpRequest], HttpResponseBase]

NOT_SIGNED_IN = gettext_lazy("You were not signed in, so nothing was changed.")


def avoid_dead_ends(get_response: _Handler) -> _Handler:
    """Middleware that gives an empty error a page, and brings a sign-in back to a form's page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if isinstance(response, HttpResponse) and response.status_code >= 400:
            return response if response.content else _with_a_sentence(request, response)
        if _asks_to_sign_in_and_send_again(request, response):
            source = page_it_came_from(request)
            if source and urlsplit(source).path != request.path:
                messages.warning(request, NOT_SIGNED_IN)
                return redirect_to_login(source)
        return response

    return middleware


def _with_a_sentence(request: HttpRequest, empty: HttpResponse) -> HttpResponse:
    if empty.status_code == 405:
        sentence = _("That address cannot be opened that way, so nothing was done.")
    else:
        sentence = _("That request was refused, so nothing was done.")
    answer = problem(request, empty.status_code, sentence)
    if "Allow" in empty:
        answer["Allow"] = empty["Allow"]
    return answer


def _asks_to_sign_in_and_send_again(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Whether the sign-in would end in a GET of the address that this form was posted to."""
    if request.method != "POST" or "Location" not in response:
        return False
    target = urlsplit(response["Location"])
    afterwards = parse_qs(target.query).get(REDIRECT_FIELD_NAME)
    return afterwards == [request.get_full_path()] and target.path in (
        reverse("account_login"),
        reverse("admin:login"),
    )
