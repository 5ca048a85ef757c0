"""The admin site, with the reviewers' queue for its first page."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.decorators import method_decorator

from games.moderation.pages import home_context

_ROW_ID = re.compile("[0-9]{1,18}")


# Signing in goes through allauth, and so shares its limit on failed attempts.
@method_decorator(secure_admin_login, name="login")
class AdminSite(admin.AdminSite):
    site_header = site_title = "Yacht Dice admin"
    index_title = "Boards, games and players"
    index_template = "moderation/home.html"

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        return super().index(request, {**home_context(request), **(extra_context or {})})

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
