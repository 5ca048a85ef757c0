"""The admin's pages for players and their accounts."""

from importlib import import_module
from typing import Any, TypedDict, cast

from allauth.account.admin import EmailAddress  # from there, so that it is registered first
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from games.core import ranking
from games.models import Clearance, Game, Player, Removal, User
from games.queries import evidence
from games.services import accounts, players, removals
from games.solver.foresight import WINDOW
from games.web.admin import CHECKBOXES, ListAdmin, ReadOnlyAdmin, null_filter

admin.site.unregister(EmailAddress)  # a user has one address, on their own page
for _model in apps.get_models():  # and single sign-on keeps nothing in allauth's tables
    if _model._meta.app_label == "socialaccount":
        import_module("allauth.socialaccount.admin")
        admin.site.unregister(_model)


class PlayerContext(TypedDict):
    games: int
    removals: QuerySet[Removal]
    clearances: QuerySet[Clearance]
    weight: evidence.Weight | None
    page: Page[Any]
    dailies: list[tuple[Game, ranking.Unranked | None]]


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
    change_form_template = "admin/games/player.html"

    def get_urls(self) -> list[URLPattern]:
        return [self.object_route("hide", self.hide_view), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).annotate(is_hidden=ranking.is_hidden())

    @admin.display(description="hidden by an admin", ordering="is_hidden")
    def hidden(self, player: Any) -> str:
        return "Hidden" if player.is_hidden else ""

    def page_context(self, request: HttpRequest, player: Player) -> PlayerContext:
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
        )


class _PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]  # generic only in the stubs
    def save(self, commit: bool = True) -> User:
        user = cast(User, super().save(commit=False))
        accounts.store_password(user)
        return user


@admin.register(User)
class UserAdmin(ListAdmin[User], DjangoUserAdmin[User]):
    search_fields = (
        "folded_username__has_name",
        *("first_name__mentions", "last_name__mentions", "email__mentions"),
    )
    change_password_form = _PasswordForm
    readonly_fields = ("last_login", "date_joined")
    filter_horizontal = ()
    formfield_overrides = CHECKBOXES

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Lets an account's games be deleted with it, though nobody may delete one alone."""
        games = Game.objects.filter(player__user__in=objs).count()
        return [str(user) for user in objs], {"users": len(objs), "games": games}, set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        players.delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            players.delete_account(user)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        accounts.save_edited(obj)
        if "email" in form.changed_data:
            players.set_email(obj, obj.email)
