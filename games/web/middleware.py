"""Keeps any route from ending in a 500 after a lost race, an empty error, or a dead end."""

import logging
from urllib.parse import parse_qs, urlsplit

from django.contrib import messages
from django.contrib.auth import REDIRECT_FIELD_NAME
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.core.transactions import AccountDeleted
from games.models import Challenge, Club, Game, User
from games.rules import Refusal
from games.web.access import NO_SUCH_CHALLENGE, NO_SUCH_CLUB, NO_SUCH_GAME
from games.web.errors import NotFound, not_found, page_it_came_from, problem
from games.web.visitors import Handler

_logger = logging.getLogger(__name__)

# The same as a moment later, when the view itself would not find the row.
_GONE: dict[type[Exception], str] = {
    User.DoesNotExist: AccountDeleted.sentence,
    Club.DoesNotExist: NO_SUCH_CLUB,
    Challenge.DoesNotExist: NO_SUCH_CHALLENGE,
    Game.DoesNotExist: NO_SUCH_GAME,
}
_SOMETHING_WENT = gettext_lazy("Something this needed has just been deleted.")


class AnswerLostRaces(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):  # one that its view had no reason to expect
            return problem(request, 409, str(error))
        if type(error) in _GONE:
            return not_found(request, NotFound(_GONE[type(error)]))
        if isinstance(error, ObjectDoesNotExist) or _is_missing_reference(error):
            # Logged, since a fault of ours would look the same.
            _logger.warning("A row went missing during %r.", request.path, exc_info=error)
            return not_found(request, NotFound(_SOMETHING_WENT))
        return None


def _is_missing_reference(error: Exception) -> bool:
    return isinstance(error, IntegrityError) and "foreign key" in str(error).lower()


NOT_SIGNED_IN = gettext_lazy("You weren’t signed in, so nothing changed.")


def avoid_dead_ends(get_response: Handler) -> Handler:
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
        sentence = _("That page can’t be opened like that, so nothing happened.")
    else:
        sentence = _("That wasn’t allowed, so nothing happened.")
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
