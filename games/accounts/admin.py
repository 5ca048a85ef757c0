"""The admin's pages for accounts and groups."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, cast

from allauth.account.admin import EmailAddress  # from there, so that it is registered first
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import GroupAdmin as DjangoGroupAdmin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator

from games.accounts import services
from games.accounts.queries import is_connected
from games.models import Game, User
from games.web.admin import CHECKBOXES, ListAdmin

admin.site.unregister(EmailAddress)  # a user has one address, on their own page


class _PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]  # generic only in the stubs
    def save(self, commit: bool = True) -> User:
        user = cast(User, super().save(commit=False))
        services.store_password(user)
        return user


class _ChangeForm(UserChangeForm):  # type: ignore[type-arg]
    disconnect = forms.BooleanField(required=False, help_text="Also signs them out everywhere.")

    def clean_disconnect(self) -> bool:
        try:
            if self.cleaned_data["disconnect"]:
                services.check_disconnect(self.instance)
        except services.OnlyWayIn as refusal:
            raise ValidationError(str(refusal)) from None
        return bool(self.cleaned_data["disconnect"])

    def clean(self) -> None:
        """Refuses here what the service would, so that the rest of what was typed is kept."""
        super().clean()
        edited = copy(self.instance)
        for name in ("is_active", "is_staff", "is_superuser"):
            setattr(edited, name, self.cleaned_data[name])
        try:
            services.check_edit(edited)
        except services.LastAdmin as refusal:
            raise ValidationError(str(refusal)) from None


def _saying_why_refused(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answered(request: HttpRequest, /, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except (services.LastAdmin, services.OnlyWayIn) as refusal:
            messages.error(request, str(refusal))
            return redirect("admin:games_user_changelist")

    return answered


@admin.register(User)
@method_decorator(_saying_why_refused, name="changelist_view")
@method_decorator(_saying_why_refused, name="change_view")
@method_decorator(_saying_why_refused, name="delete_view")
@method_decorator(_saying_why_refused, name="user_change_password")
class UserAdmin(ListAdmin[User], DjangoUserAdmin[User]):
    search_fields = (
        "folded_username__has_name",
        *("first_name__mentions", "last_name__mentions", "email__mentions"),
    )
    form = _ChangeForm
    change_password_form = _PasswordForm
    readonly_fields = ("last_login", "date_joined", "identity")
    filter_horizontal = ()
    formfield_overrides = CHECKBOXES

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        first, *rest = super().get_fieldsets(request, obj)
        sign_on = ("Single sign-on", {"fields": ("identity", "disconnect")})
        return [first, sign_on, *rest] if obj and is_connected(obj) else [first, *rest]

    def identity(self, user: User) -> str:
        return str(user.sign_on)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Lets an account's games be deleted with it, though nobody may delete one alone."""
        services.check_an_admin_stays(objs)  # before any of a selection goes
        games = Game.objects.filter(player__user__in=objs).count()
        return [str(user) for user in objs], {"users": len(objs), "games": games}, set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        services.delete_account(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            services.delete_account(user)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        services.save_edited(obj)
        if "email" in form.changed_data:
            services.set_email(obj, obj.email)
        if form.cleaned_data.get("disconnect"):
            services.disconnect(obj)


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(DjangoGroupAdmin):
    filter_horizontal = ()
    formfield_overrides = CHECKBOXES
