from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from games.admin.base import ReadOnlyAdmin, null_filter
from games.models import Removal
from games.services import removals


@admin.register(Removal)
class RemovalAdmin(ReadOnlyAdmin[Removal]):
    list_display = ["__str__", "player", "reason", "made_by", "made_at", "undone_at"]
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
        )
