"""The admin's record of removed results and hidden players."""

from datetime import date
from typing import cast

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.text import Truncator

from games.models import Removal, User
from games.policies.removing import why_no_undo
from games.services import removals
from games.web.admin import ReadOnlyAdmin, null_filter

REASON_SHOWN = 80  # characters in the list; a removal's own page has it whole


@admin.register(Removal)
class RemovalAdmin(ReadOnlyAdmin[Removal]):
    list_display = ["player", "day", "score", "why", "made_by", "made_at", "undone_at"]
    list_select_related = ["player__user", "game"]
    list_filter = [null_filter("undone_at", "state", "in force", "undone")]
    allowed_lookups = ("state",)
    search_fields = [
        "player__user__folded_username__has_name",
        "made_by__mentions",
        "reason__mentions",
    ]
    search_help_text = "By player, reviewer or reason."
    ordering = ["-made_at"]
    fields = ["reason"]
    change_form_template = "admin/games/removal.html"

    def get_urls(self) -> list[URLPattern]:
        return [self.object_route("undo", self.undo_view), *super().get_urls()]

    @admin.display(description="Daily", ordering="game__date", empty_value="All: hidden")
    def day(self, removal: Removal) -> date | None:
        return removal.game.date if removal.game else None

    @admin.display(ordering="game__score")
    def score(self, removal: Removal) -> int | None:
        return removal.game.score if removal.game else None

    @admin.display(description="reason", ordering="reason")
    def why(self, removal: Removal) -> str:
        return Truncator(removal.reason).chars(REASON_SHOWN)

    def page_context(self, request: HttpRequest, removal: Removal) -> dict[str, list[Removal]]:
        return {"removals": [removal]}

    def undo_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        removal = self.permitted_object(request, pk, "games.undo_removal")
        return self.with_reason(
            request,
            removal,
            removals.undo,
            title=f"Undo: {removal}",
            explanation="The record of the removal stays, with your name and reason added.",
            refusal=why_no_undo(removal, cast(User, request.user)),
        )
