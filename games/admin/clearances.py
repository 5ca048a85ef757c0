"""The admin's pages for clearing a flag from the queue, and for undoing that."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from games.models import Clearance, Game, Player, User
from games.services import clearances
from games.web.admin import ReadOnlyAdmin, back_to_the_queue, null_filter

Subject = TypeVar("Subject", Game, Player, Clearance)


@admin.register(Clearance)
class ClearanceAdmin(ReadOnlyAdmin[Clearance]):
    list_display = ["__str__", "made_by", "made_at", "undone_by", "undone_at"]
    list_select_related = ["player__user", "game"]
    list_filter = [null_filter("undone_at", "state", "in force", "undone")]
    allowed_lookups = ("state",)
    ordering = ["-pk"]
    fields = ["made_by"]
    change_form_template = "admin/games/clearance.html"

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("game/<int:pk>/", guard(self.clear_game_view), name="games_game_clear"),
            path("player/<int:pk>/", guard(self.clear_player_view), name="games_player_clear"),
            self.object_route("undo", self.undo_view),
            *super().get_urls(),
        ]

    def page_context(self, request: HttpRequest, clearance: Clearance) -> dict[str, object]:
        return {"clearances": [clearance]}

    @method_decorator(require_POST)
    def clear_game_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self._clear(request, Game, pk, clearances.clear_game)

    @method_decorator(require_POST)
    def clear_player_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self._clear(request, Player, pk, clearances.clear_player)

    @method_decorator(require_POST)
    def undo_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        clearance = self.permitted_object(request, pk, "games.undo_clearance")
        return self._decide(
            request, clearance, clearances.undo, f"Undone: {clearance}.", "It was already undone."
        )

    def _clear(
        self,
        request: HttpRequest,
        model: type[Subject],
        pk: int,
        service: Callable[[Subject, User], bool],
    ) -> HttpResponse:
        needed = ["games.add_clearance", f"games.view_{model._meta.model_name}"]
        if not request.user.has_perms(needed):
            raise PermissionDenied
        subject = get_object_or_404(model, pk=pk)
        return self._decide(
            request, subject, service, "Cleared from the queue.", "That is not in the queue now."
        )

    def _decide(
        self,
        request: HttpRequest,
        subject: Subject,
        service: Callable[[Subject, User], bool],
        done: str,
        unchanged: str,
    ) -> HttpResponse:
        assert isinstance(request.user, User)
        try:
            if service(subject, request.user):
                self.log_change(request, subject, done)  # type: ignore[arg-type]  # any model
                self.message_user(request, done, messages.SUCCESS)
            else:
                self.message_user(request, unchanged, messages.WARNING)
        except clearances.OwnFlag as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
        return back_to_the_queue(request)
