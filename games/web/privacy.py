"""Keeps a private site's names from everyone who has no account there."""

from fnmatch import fnmatchcase
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from games.web.errors import problem
from games.web.visitors import credentials

# By route. One that is not here takes an account.
_FOR_GUESTS = (
    # Their own games, and the pages that are the same for everyone.
    *("roll", "score", "hold", "bank", "pause", "resume", "hint", "ask_before_hint"),
    *("home", "start", "game", "seats", "own_seat", "seat_link", "share", "unshare"),
    *("history", "record", "export_csv", "export_json", "stats", "overview_json"),
    *("review", "review_json", "retry", "analyse", "analyse_json", "daily_compare", "reminder"),
    *("improve", "practice", "practice_sets", "practice_set", "exercise", "puzzle*"),
    *("rules", "about", "robots", "theme", "language", "favicon", "manifest"),
    # Links that someone has sent them, and the people whom they have met that way.
    *("challenge*", "friends", "shared", "claim", "club_invite", "continue"),
    # These ask `may_see_names`, and leave the leaderboard out.
    *("daily", "daily_board"),
    # The ways in, and what asks for a sign-in by itself.
    *("account*", "admin:*"),
)


def is_private() -> bool:
    return bool(settings.SIGNUPS != "open")


def may_see_names(request: HttpRequest) -> bool:
    return not is_private() or bool(credentials(request).user_id)


class KeepPrivate(MiddlewareMixin):
    """Middleware that lets a private site's guests open only the routes that are meant for them."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        route = request.resolver_match.view_name if request.resolver_match else ""
        if may_see_names(request) or any(fnmatchcase(route, each) for each in _FOR_GUESTS):
            return None
        return problem(request, 403, _("This site is private. Sign in to see that page."))
