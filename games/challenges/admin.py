"""The admin's pages for finding and deleting challenges."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.challenges import services
from games.challenges.queries import entries_of
from games.core.games import name_of
from games.lib import time
from games.models import Challenge, Identity
from games.web.admin import ReadOnlyAdmin


@admin.register(Challenge)
class ChallengeAdmin(ReadOnlyAdmin[Challenge]):
    list_display = ["__str__", "made_by", "club", "created_at", "state"]
    list_select_related = ["maker__user", "club"]
    search_fields = ["maker__user__folded_username__has_name", "maker_name", "club__name", "^uuid"]
    search_help_text = "By its maker or club, or the start of its id."
    ordering = ["-pk"]
    fields = ["uuid"]
    change_form_template = "challenges/admin.html"

    def has_delete_permission(self, request: HttpRequest, obj: Challenge | None = None) -> bool:
        return request.user.has_perm("games.delete_challenge")

    def delete_model(self, request: HttpRequest, obj: Challenge) -> None:
        services.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Challenge]) -> None:
        for challenge in queryset:
            services.delete(challenge)

    def made_by(self, challenge: Challenge) -> str:
        return name_of(challenge.maker, challenge.maker_name)

    def state(self, challenge: Challenge) -> str:
        return "Closed" if challenge.is_closed(time.now()) else "Open"

    def page_context(self, request: HttpRequest, challenge: Challenge) -> dict[str, Any]:
        return {
            "entries": entries_of(challenge, Identity(request.user.pk)),
            "maker": self.made_by(challenge),
            "is_closed": challenge.is_closed(time.now()),
        }
