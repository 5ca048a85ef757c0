"""Answers a request that another one overtook, on any route, with a sentence and not a 500."""

import logging

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext_lazy as _

from games.core.transactions import AccountDeleted
from games.models import Challenge, Club, Game, User
from games.rules import Refusal
from games.views.access import NO_SUCH_GAME
from games.views.challenges import NO_SUCH_CHALLENGE
from games.views.club_access import NO_SUCH_CLUB
from games.views.errors import NotFound, not_found, problem

_logger = logging.getLogger(__name__)

# The same as a moment later, when the view itself would not find the row.
_GONE: dict[type[Exception], str] = {
    User.DoesNotExist: AccountDeleted.sentence,
    Club.DoesNotExist: NO_SUCH_CLUB,
    Challenge.DoesNotExist: NO_SUCH_CHALLENGE,
    Game.DoesNotExist: NO_SUCH_GAME,
}
_SOMETHING_WENT = _("Something that this needed has just been deleted.")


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
