"""The admin's pages for players, and for making and undoing removals and clearances."""

from collections.abc import Callable
from datetime import date
from typing import Any, TypeVar, cast

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from games.core import ranking
from games.models import Clearance, Game, Player, Removal, User
from games.moderation import decisions, evidence, removals, services
from games.moderation.removals import why_no_undo
from games.solver.foresight import WINDOW
from games.web.admin import ReadOnlyAdmin, back_to_the_queue, null_filter


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin[Player]):
    list_display = ["__str__", "listed", "hidden", "is_demo"]
    list_select_related = ["user"]
    list_filter = [null_filter("user", "kind", "guests", "accounts"), "listed", "is_demo"]
    allowed_lookups = ("kind", "listed__exact", "is_demo__exact")
    search_fields = ["user__folded_username__has_name"]
    search_help_text = "By username."
    ordering = ["-pk"]
    fields = ["listed"]
    change_form_template = "moderation/player.html"

    def get_urls(self) -> list[URLPattern]:
        return [self.object_route("hide", self.hide_view), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).annotate(is_hidden=ranking.is_hidden())

    @admin.display(description="hidden by an admin", ordering="is_hidden")
    def hidden(self, player: Any) -> str:
        return "Hidden" if player.is_hidden else ""

    def page_context(self, request: HttpRequest, player: Player) -> dict[str, Any]:
        history = player.removals.select_related("game").order_by("made_at")
        pages: Paginator[Any] = Paginator(evidence.first_attempts(player), WINDOW)
        page = pages.get_page(request.GET.get("page"))
        return {
            "games": player.games.count(),
            "removals": history,
            "clearances": player.clearances.select_related("game").order_by("pk"),
            "weight": evidence.of_player(player),
            "page": page,
            "dailies": [(game, ranking.why_unranked(game, removed=game.removed)) for game in page],
        }

    def hide_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self.permitted_object(request, pk, "games.add_removal")
        return self.with_reason(
            request,
            player,
            removals.hide_player,
            title=f"Hide {player} from every board",
            explanation="They can still play, and their games stay. They will see your reason.",
            refusal=removals.why_not_by(cast(User, request.user), player),
            done=lambda: decisions.made(request, Removal, player),
        )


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
    change_form_template = "moderation/removal.html"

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
            title=f"Put back {decisions.concerning(removal.player, removal.game)}",
            explanation=decisions.what_undo_restores(removal),
            refusal=why_no_undo(removal, cast(User, request.user)),
            done=lambda: decisions.undone(removal),
        )


Subject = TypeVar("Subject", Game, Player, Clearance)


@admin.register(Clearance)
class ClearanceAdmin(ReadOnlyAdmin[Clearance]):
    list_display = ["__str__", "made_by", "made_at", "undone_by", "undone_at"]
    list_select_related = ["player__user", "game"]
    list_filter = [null_filter("undone_at", "state", "in force", "undone")]
    allowed_lookups = ("state",)
    ordering = ["-pk"]
    fields = ["made_by"]
    change_form_template = "moderation/clearance.html"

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
