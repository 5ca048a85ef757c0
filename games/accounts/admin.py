"""The admin's pages for people and groups."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from allauth.account.admin import EmailAddress  # from there, so that it is registered first
from django.contrib import admin, messages
from django.contrib.auth.admin import GroupAdmin as DjangoGroupAdmin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, reverse

from games.accounts import actions, deletion, services
from games.accounts.actions import ACTIONS, Action
from games.accounts.queries import role_of, sign_on_of
from games.core import ranking
from games.models import Game, Player, Removal, User
from games.moderation import decisions, evidence, queue, removals
from games.moderation.rights import why_not
from games.rules import Refusal
from games.solver.foresight import WINDOW
from games.web.admin import CHECKBOXES, ReadOnlyAdmin, null_filter

admin.site.unregister(EmailAddress)  # a user has one address, on their own page


def _sees_accounts(request: HttpRequest) -> bool:
    return any(map(request.user.has_perm, ("games.view_user", "games.change_user")))


@admin.register(Player)
class PersonAdmin(ReadOnlyAdmin[Player]):
    list_display = ["name", "status"]
    list_select_related = ["user"]
    list_filter = [null_filter("user", "kind", "guests", "accounts"), "user__is_staff"]
    list_filter += ["user__is_active", "listed", "is_demo"]
    allowed_lookups = (
        *("kind", "user__is_staff__exact", "user__is_active__exact"),
        *("listed__exact", "is_demo__exact"),
    )
    search_help_text = "By username."
    ordering = ["-pk"]
    fields = ["listed"]
    change_form_template = "moderation/player.html"

    def get_urls(self) -> list[URLPattern]:
        views: dict[str, Callable[..., Any]] = {"hide": self.hide_view}
        views |= {name: partial(self.action_view, action) for name, action in ACTIONS.items()}
        return [*(self.object_route(*each) for each in views.items()), *super().get_urls()]

    def has_view_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return super().has_view_permission(request) or _sees_accounts(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["games.add_user", "games.change_user"])

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:games_user_add")

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        by_email = ["user__email__mentions"] if _sees_accounts(request) else []
        return ["user__folded_username__has_name", *by_email]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        people = super().get_queryset(request).filter(deleted_at=None)
        return people.annotate(is_hidden=ranking.is_hidden())

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "People"})

    @admin.display(ordering="user__folded_username")
    def name(self, player: Player) -> str:
        return str(player)

    def status(self, player: Any) -> str:
        user = player.user
        marks = {
            "demo": player.is_demo,
            "hidden": player.is_hidden,
            "deactivated": user and not user.is_active,
            "asked for a new name": user and user.rename_reason,
        }
        role = role_of(user) if user else "guest"
        return ", ".join([role, *(mark for mark in marks if marks[mark])]).capitalize()

    def page_context(self, request: HttpRequest, player: Player) -> dict[str, Any]:
        by, user = cast(User, request.user), player.user
        pages: Paginator[Any] = Paginator(evidence.first_attempts(player), WINDOW)
        page = pages.get_page(request.GET.get("page"))
        waiting = queue.strongest_first(
            games=by.has_perm("games.view_game"), players=by.has_perm("games.view_player")
        )
        offered = [
            (action.label, reverse(f"admin:games_player_{name}", args=[player.pk]))
            for name, action in ACTIONS.items()
            if actions.is_permitted(action, by) and not actions.why_refused(action, by, player)
        ]
        if user and self.admin_site.get_model_admin(User).has_delete_permission(request, user):
            offered.append(("Delete", reverse("admin:games_user_delete", args=[user.pk])))
        return {
            "status": self.status(player),
            "may_hide": user and by.has_perm("games.add_removal") and not why_not(by, user),
            "offered": offered,
            "sees_account": user and _sees_accounts(request),
            "sign_on": user and sign_on_of(user),
            "games": player.games.count(),
            "latest": player.games.order_by("-started_at").first(),
            "memberships": player.memberships.select_related("club").order_by("pk"),
            "flags": queue.flags([row for row in waiting if row[1] == player.pk], in_full=0),
            "decisions": decisions.log(by, player=player),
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
            title=f"Hide {player} from every leaderboard",
            explanation="They can still play, and their games stay. They will see your reason.",
            refusal=why_not(cast(User, request.user), player.user),
            done=lambda: decisions.made(request, Removal, player),
        )

    def action_view(self, action: Action, request: HttpRequest, pk: int) -> HttpResponseBase:
        """Asks, and then does any of `ACTIONS`, unless it is refused."""
        by = cast(User, request.user)
        if not actions.is_permitted(action, by):
            raise PermissionDenied
        player = self.permitted_object(request, pk)
        back = redirect("admin:games_player_change", pk)
        if why := actions.why_refused(action, by, player):
            self.message_user(request, why, messages.ERROR)
            return back
        form = action.form(
            request.POST if request.method == "POST" else None, player.user or User()
        )
        if not form.is_valid():
            title = f"{player}: {action.label}"
            return self.ask(request, player, form, title, action.explanation, back.url)
        try:
            answer = action.perform(request, player, form.cleaned_data)
        except Refusal as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return back
        player.refresh_from_db()
        done = action.done.format(player=player)
        self.log_change(request, player, f"{done} {form.cleaned_data.get('reason', '')}".strip())
        if not answer:
            self.message_user(request, done, messages.SUCCESS)
        return answer or back


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    """Adds and deletes an account. Its other addresses lead to the person's page."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        refusal = why_not(cast(User, request.user), obj, admins_own=True)
        return super().has_delete_permission(request) and not refusal

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        query = {"kind": "accounts", "q": request.GET.get("q", "")}
        return redirect(reverse("admin:games_player_changelist", query=query))

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.admin_site.get_model_admin(Player).has_view_permission(request):
            raise PermissionDenied
        if not (user := self.get_object(request, object_id)):
            raise Http404
        return redirect("admin:games_player_change", get_object_or_404(Player, user=user).pk)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> Any:
        return self.change_view(request, id)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        services.create(obj, by_admin=True)

    def response_add(self, request: HttpRequest, obj: User, *_: Any, **__: Any) -> HttpResponse:
        self.message_user(request, f"{obj} was added.", messages.SUCCESS)
        if "_addanother" in request.POST:
            return redirect("admin:games_user_add")
        return self.change_view(request, str(obj.pk))

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        try:
            return super().delete_view(request, object_id, extra_context)
        except services.LastAdmin as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return self.change_view(request, object_id)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Lets an account's games be deleted with it, though nobody may delete one alone."""
        services.check_an_admin_stays(objs)
        games = Game.objects.filter(player__user__in=objs).count()
        return [str(user) for user in objs], {"users": len(objs), "games": games}, set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        deletion.delete_account(obj)


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(DjangoGroupAdmin):
    filter_horizontal = ()
    formfield_overrides = CHECKBOXES
