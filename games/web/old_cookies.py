"""Takes over a sign-in or a guest's key that a browser holds under an earlier name.

Every site on a host is sent the others' cookies, so none of those may be changed or deleted.
"""

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from games.web.sessions import SessionStore, player_with_key
from games.web.visitors import GUEST_COOKIE, Handler, guest_with_cookie, set_cookie

OLD_SESSION_COOKIE = "sessionid"
_OLD_GUEST = "yacht_guest"  # and the start of every later name
_MOST_TRIED = 8


def take_over_old_cookies(get_response: Handler) -> Handler:
    """Middleware that reads an old cookie as if it had today's name, and sends it back as that."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        finders = {settings.SESSION_COOKIE_NAME: _old_session, GUEST_COOKIE: _old_guest}
        taken = {
            name: value
            for name, find in finders.items()
            if not request.COOKIES.get(name) and (value := find(request.COOKIES))
        }
        request.COOKIES |= taken
        response = get_response(request)
        for name in taken.keys() - response.cookies.keys():
            set_cookie(response, name, taken[name])
        if settings.SESSION_COOKIE_NAME in taken:  # or it would undo a switch to the guest
            response.delete_cookie(OLD_SESSION_COOKIE, samesite="Lax")
        return response

    return middleware


def _old_session(cookies: dict[str, str]) -> str:
    """Finds a sign-in under Django's stock name, if it is one of this site's."""
    key = cookies.get(OLD_SESSION_COOKIE, "")
    return key if key.isascii() and key.isalnum() and SessionStore(key).keys() else ""


def _old_guest(cookies: dict[str, str]) -> str:
    """Finds the guest's key from an earlier release, or from before the secret key was changed.

    Two sites may both know that cookie, so it is left in the browser.
    """
    secrets = [value for name, value in cookies.items() if name.startswith(_OLD_GUEST) and value]
    otherwise = cookies.get(_OLD_GUEST, "")
    for secret in secrets[:_MOST_TRIED]:
        if player := player_with_key(guest_with_cookie(secret).guest_key):
            if not player.user_id:
                return secret
            otherwise = secret  # which has ended, and its browser will be told so
    return otherwise
