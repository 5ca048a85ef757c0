"""The admin site, whose first page says if the site is well, who is new and who needs a look."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from games.maintenance import backups
from games.maintenance.health import health
from games.maintenance.views import download_backup
from games.models import User
from games.moderation import new_names
from games.moderation.pages import home_context

_ROW_ID = re.compile("[0-9]{1,18}")


# Signing in goes through allauth, and so shares its limit on failed attempts.
@method_decorator(secure_admin_login, name="login")
class AdminSite(admin.AdminSite):
    site_header, site_title = "Yacht admin", "Yacht Dice admin"
    index_title = "Overview"
    index_template = "moderation/home.html"

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [
            path("backup/", self.admin_view(download_backup), name="backup"),
            path("names/seen/", self.admin_view(_mark_names_seen), name="names_seen"),
            *super().get_urls(),
        ]

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        try:
            context = {"health": health(), **home_context(request), **(extra_context or {})}
            if request.user.has_perm("games.view_player"):
                context |= new_names.context_for(cast(User, request.user))
            page = super().index(request, context)
            page.render()  # here, since a template may read the database too
        except DatabaseError as error:
            if not backups.is_damage(error.__cause__):
                raise
            page = super().index(request, {"health": health(str(error)), "is_damaged": True})
        return page

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
            # Django hands an action's selection to the database unread.
            if not all(map(_ROW_ID.fullmatch, request.POST.getlist(ACTION_CHECKBOX_NAME))):
                raise BadRequest("The selection is not a list of ids.")
            try:
                response: HttpResponse = view(request, *args, **kwargs)
            except OverflowError as error:  # SQLite's answer to a filter on an enormous id
                raise BadRequest(error) from error
            return response

        return super().admin_view(checked, cacheable)


@require_POST
def _mark_names_seen(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("games.view_player"):
        raise PermissionDenied
    if not all(map(_ROW_ID.fullmatch, shown := request.POST.getlist("name"))):
        raise BadRequest("The names are not a list of ids.")
    ids = list(map(int, shown))
    new_names.mark_seen(cast(User, request.user), ids, and_older="all" in request.POST)
    return redirect("admin:index")
