"""What becomes of a browser's games as a guest: a sign-in asks, and a sign-up brings them."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.accounts.merge import GamesChanged, Merged, accept, merge_into_account
from games.accounts.pages import games_came, older_duplicates, question_page, which_stands
from games.accounts.queries import guest_games_mark
from games.core.addresses import Addresses
from games.core.games import games_of
from games.models import User
from games.web import visitors
from games.web.access import get_or_post
from games.web.errors import onward
from games.web.forms import is_set, keyword

# In the session: the mark of the games last shown, for a post that names none, and a no.
_SHOWN, _DECLINED = "guest_games_shown", "guest_games_declined"
_IS_DUE = "yacht.question_is_due"  # a note in a request's META
_DUPLICATES_NAMED = 2


def note_sign_in(request: HttpRequest, user: User) -> None:
    """Makes the question the next page, if the browser has games as a guest."""
    if mark := guest_games_mark(user, visitors.guest_here(request)):
        request.session[_SHOWN], request.META[_IS_DUE] = mark, True


def ask_after_signing_in(get_response: visitors.Handler) -> visitors.Handler:
    """Middleware that puts the question between any way of signing in and where that leads."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.META.get(_IS_DUE) and "Location" in response:
            afterwards = response["Location"]
            response["Location"] = Addresses().page("account_guest_games", next=afterwards)
        return response

    return middleware


def settle_at_sign_up(request: HttpRequest) -> None:
    """Brings the games into the account that has just been made, unless its form left them."""
    request.META[_IS_DUE] = False
    if is_set(request.POST, "leave_games"):
        _decline(request)
    else:
        guest = visitors.guest_here(request)
        _joined(request, merge_into_account(cast(User, request.user), guest.guest_key))


@get_or_post
@login_required
def ask(request: HttpRequest) -> HttpResponse:
    """Shows the browser's games as a guest. A POST says whether they are the account's."""
    user, guest, refusal = cast(User, request.user), visitors.guest_here(request), ""
    answer = keyword(request.POST, "mine")
    if not (mark := guest_games_mark(user, guest)):
        if answer == "1":
            messages.info(request, _("There are no guest games left in this browser."))
        return HttpResponseRedirect(onward(request))
    if answer == "0":
        _decline(request)
        messages.info(request, _("OK, those stay as guest games."))
        return HttpResponseRedirect(onward(request))
    if answer == "1":
        shown = request.POST.get("shown") or request.session.get(_SHOWN, "")
        try:
            _joined(request, accept(user, guest, shown))
            return HttpResponseRedirect(onward(request))
        except GamesChanged as changed:
            refusal = str(changed)
    if request.method != "POST" and request.session.get(_SHOWN) != mark:
        request.session[_SHOWN] = mark
    context = question_page(guest) | {"shown": mark, "next": onward(request), "refusal": refusal}
    status = 409 if refusal else 400 if request.method == "POST" else 200
    return render(request, "account/guest_games.html", context, status=status)


def _decline(request: HttpRequest) -> None:
    request.session.pop(_SHOWN, None)
    request.session[_DECLINED] = True


def _joined(request: HttpRequest, merged: Merged) -> None:
    visitors.become_new_guest(request)
    tell_of(request, merged)


def tell_of(request: HttpRequest, merged: Merged) -> None:
    """Says what became of a guest's games in their account."""
    if merged.games:
        messages.success(request, games_came(merged.games))
    for stands, is_guests in merged.duplicates[:_DUPLICATES_NAMED]:
        messages.info(request, which_stands(stands, is_guests=is_guests))
    if older := merged.duplicates[_DUPLICATES_NAMED:]:
        messages.info(request, older_duplicates(len(older)))


def offer(request: HttpRequest) -> dict[str, Any]:
    """Context processor that counts the guest's games still to ask about, when a page asks."""

    def count() -> int:
        if visitors.token_of(request) or request.session.get(_DECLINED):
            return 0
        guest = visitors.guest_here(request)
        return games_of(guest).count() if guest.guest_key else 0

    return {"guest_games": count}
