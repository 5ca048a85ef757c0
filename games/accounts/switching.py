"""Switch player: keeping accounts on a device, and choosing among them."""

from django.contrib import auth, messages
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games.models import User
from games.web import sessions
from games.web.access import get_or_post
from games.web.errors import onward
from games.web.forms import keyword
from games.web.kept import KEPT_COOKIE, MOST_KEPT, kept_sessions, may_be_kept
from games.web.visitors import account_of, set_cookie

Kept = dict[User, SessionBase]


@get_or_post
def switch(request: HttpRequest) -> HttpResponse:
    """Asks who's playing. A POST keeps the account here, and hands over to any `player`."""
    kept, account = kept_sessions(request), account_of(request)
    if account and may_be_kept(account) and (account in kept or len(kept) < MOST_KEPT):
        kept[account] = request.session
    if request.method != "POST":
        players = sorted(kept, key=lambda user: user.folded_username)
        return render(request, "account/switch.html", {"players": players})
    response = redirect(_hand_over(request, kept, keyword(request.POST, "player")))
    if kept:
        set_cookie(response, KEPT_COOKIE, ".".join(str(each.session_key) for each in kept.values()))
    else:
        response.delete_cookie(KEPT_COOKIE, samesite="Lax")
    return response


def _hand_over(request: HttpRequest, kept: Kept, choice: str) -> str:
    """Makes the chosen player this browser's, and returns the address to go on to."""
    chosen = next((user for user in kept if str(user.pk) == choice), None)
    if not (chosen or choice in ("guest", "new")):
        if choice:
            messages.warning(
                request, _("That player has been signed out here, and needs to sign in again.")
            )
        return request.get_full_path()
    if account_of(request) not in kept:
        auth.logout(request)
    request.session = kept[chosen] if chosen else sessions.SessionStore()
    request.user = auth.get_user(request)
    if chosen:
        sessions.drop_proof(request.session)  # since anyone at the device may have tapped
        request.session.modified = True  # which sends its cookie
        messages.success(request, _("%(name)s is playing now.") % {"name": chosen.username})
    if choice != "new":
        return onward(request)
    return redirect_to_login(onward(request)).url if "next" in request.GET else "account_login"
