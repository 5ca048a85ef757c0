"""What every way of signing in ends with."""

from django.contrib import auth, messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.clubs.services import join
from games.core.membership import invited_by_path
from games.core.transactions import lock_again, queued_transaction
from games.models import Identity, User
from games.presenters.adoption import games_came, others_met, which_stands
from games.rules import Refusal
from games.services import adoption
from games.web import visitors

_MEETINGS_NAMED = 2


def sign_in(request: HttpRequest, user: User, next_path: str | None = None) -> None:
    """Signs the browser in, brings its guest's games, and joins any club that it is invited to."""
    with queued_transaction():
        lock_again(user)  # it may have been deleted while its password was being checked
        auth.login(request, user)
    guest = visitors.guest_with_cookie(visitors.cookie_of(request))
    tell_of(request, adoption.adopt(user, guest.guest_key))
    if club := invited_by_path(next_path):
        try:
            join(Identity(user.pk), club.invite)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, _("You are in %(club)s.") % {"club": club.name})


def tell_of(request: HttpRequest, adopted: adoption.Adoption) -> None:
    """Says what became of a guest's games in their account."""
    if adopted.games:
        messages.success(request, games_came(adopted.games))
    for stands, is_guests in adopted.meetings[:_MEETINGS_NAMED]:
        messages.info(request, which_stands(stands, is_guests=is_guests))
    if older := adopted.meetings[_MEETINGS_NAMED:]:
        messages.info(request, others_met(len(older)))
