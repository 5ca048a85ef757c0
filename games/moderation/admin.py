"""The admin's pages for the log of removals and clearances, and for making and undoing them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from games.models import Clearance, Game, Player, Removal, User
from games.moderation import decisions, removals, services
from games.moderation.rights import why_no_undo
from games.web.admin import ReadOnlyAdmin, back_to_the_queue

M = TypeVar("M", Removal, Clearance)


class LogAdmin(ReadOnlyAdmin[M]):
    """Shows removals and clearances as one log, at the addresses of either."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        rows = decisions.log_rows(cast(User, request.user), request.GET.get("q", ""))
        page = Paginator(rows, self.list_per_page).get_page(request.GET.get("page"))
        context = {"title": "Log", "media": self.media, "page": page}
        context |= {"decisions": decisions.entries(page), **self.admin_site.each_context(request)}
        return TemplateResponse(request, "moderation/log.html", context)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        """Leads to the page of the person whom the decision concerns, or else to the log."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        decision = self.get_object(request, object_id)
        if decision and request.user.has_perm("games.view_player"):
            return redirect("admin:games_player_change", decision.player_id)
        return redirect(f"admin:games_{self.opts.model_name}_changelist")


@admin.register(Removal)
class RemovalAdmin(LogAdmin[Removal]):
    def get_urls(self) -> list[URLPattern]:
        return [self.object_route("undo", self.undo_view), *super().get_urls()]

    def undo_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        removal = self.permitted_object(request, pk, "games.undo_removal")
        return self.with_reason(
            request,
            removal,
            removals.undo,
            title=f"Put back {decisions.concerning(removal.player, removal.game)}",
            explanation=decisions.what_undo_restores(removal),
            refusal=why_no_undo(removal, cast(User, request.user)),
            done=lambda: decisions.undone(removal),
        )


Subject = TypeVar("Subject", Game, Player, Clearance)


@admin.register(Clearance)
class ClearanceAdmin(LogAdmin[Clearance]):
    def has_module_permission(self, request: HttpRequest) -> bool:
        return not request.user.has_perm("games.view_removal")  # whose link is to the same log

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("game/<int:pk>/", guard(self.clear_game_view), name="games_game_clear"),
            path("player/<int:pk>/", guard(self.clear_player_view), name="games_player_clear"),
            self.object_route("undo", self.undo_view),
            *super().get_urls(),
        ]

    @method_decorator(require_POST)
    def clear_game_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self._clear(request, Game, pk, services.clear_game)

    @method_decorator(require_POST)
    def clear_player_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self._clear(request, Player, pk, services.clear_player)

    @method_decorator(require_POST)
    def undo_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        clearance = self.permitted_object(request, pk, "games.undo_clearance")
        return self._decide(
            request,
            clearance,
            services.undo_clearance,
            decisions.undone(clearance),
            "It was already undone.",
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
                if not isinstance(subject, Clearance):
                    done = decisions.made(request, Clearance, subject)
                self.message_user(request, done, messages.SUCCESS)
            else:
                self.message_user(request, unchanged, messages.WARNING)
        except services.OwnFlag as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
        return back_to_the_queue(request)
