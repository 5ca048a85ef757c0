"""What the admin can do to a person, and who may do it to whom."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from allauth.account.utils import user_pk_to_url_str
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from games.accounts import services
from games.accounts.forms import ResetLinkForm
from games.accounts.queries import Role, is_connected, role_of
from games.core.addresses import absolute
from games.history import exports
from games.history.personal import personal_data
from games.lib import time
from games.models import Identity, Player, User
from games.moderation.rights import why_not
from games.web.admin import ReasonForm
from games.web.downloads import download, long_request

REVIEWERS = "Daily reviewers"


class ActionForm(forms.Form):
    """Confirms an action on an account, and asks for whatever else it needs."""

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, initial={"name": user.username, "email": user.email})
        self.user = user


class _NameForm(ActionForm, ReasonForm):
    name = forms.CharField(widget=forms.HiddenInput)  # as the reviewer saw it


class _EmailForm(ActionForm):
    email = forms.EmailField(required=False, max_length=254)


class _RoleForm(ActionForm):
    role = forms.ChoiceField(
        choices=[(role.value, role.capitalize()) for role in Role], widget=forms.RadioSelect
    )
    groups = forms.ModelMultipleChoiceField(
        Group.objects.all(),
        label="A reviewer’s groups",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, user)
        has_rights = user.groups.exists() or user.user_permissions.exists()
        groups = user.groups.all() if has_rights else Group.objects.filter(name=REVIEWERS)
        self.initial |= {"role": role_of(user), "groups": list(groups)}  # type: ignore[operator]
        if not Group.objects.exclude(name=REVIEWERS).exists():  # so there is nothing to choose
            self.fields["groups"].disabled = True
            self.fields["groups"].widget = forms.MultipleHiddenInput()


@dataclass(frozen=True)
class Action:
    label: str
    explanation: str
    # It may return a page or a file to answer with. Otherwise `done` is shown.
    perform: Callable[[HttpRequest, Any, dict[str, Any]], HttpResponseBase | None]
    done: str
    applies: Callable[[User], object] = lambda user: True
    permissions: tuple[str, ...] | None = ("games.change_user",)  # None keeps it for admins
    form: type[ActionForm] = ActionForm
    admins_own: bool = False  # whether an admin may aim it at themselves
    for_guests: bool = False


def is_permitted(action: Action, by: User) -> bool:
    return by.is_superuser if action.permissions is None else by.has_perms(action.permissions)


def why_refused(action: Action, by: User, player: Player) -> str | None:
    if not (action.applies(player.user) if player.user else action.for_guests):
        return f"“{action.label}” doesn’t apply to {player} now."
    return why_not(by, player.user, admins_own=action.admins_own)


def _password_link(request: HttpRequest, player: Player, _: object) -> HttpResponseBase:
    assert player.user
    key = ResetLinkForm.token_generator.make_token(player.user)
    path = reverse("account_reset_password_from_key", args=[user_pk_to_url_str(player.user), key])
    context = {"title": f"A link for {player}", "link": absolute(request, path), "player": player}
    return render(
        request, "moderation/player_link.html", context | admin.site.each_context(request)
    )


@long_request
def _export(request: HttpRequest, player: Player, _: object) -> HttpResponseBase:
    now, who = time.now(), Identity(player.user_id, player.guest_key or "")
    games = player.games.exclude(sealed_until__gt=now)
    personal = personal_data(who)
    if player.games.filter(sealed_until__gt=now).exists():
        personal["practice"] = None  # whose positions may come from those games
    text = exports.history_json(games, str(player.user or "Guest"), now, **personal)
    return download(text, f"yacht-history-{player.pk}.json", "application/json")


ACTIONS = {
    "new_name": Action(
        "Ask for a new name",
        "Their name comes off every page now, and nobody can ever take it again. It still signs "
        "them in. They’ll see your reason, and be asked for another. This can’t be undone.",
        lambda _, player, given: services.ask_for_new_name(player.user, **given),
        "They’re {player} until they choose a new name.",
        applies=lambda user: not user.rename_reason,
        permissions=("games.add_removal",),
        form=_NameForm,
    ),
    "password_link": Action(
        "Make a link for a new password",
        "Whoever has the link can choose this account’s password, so be sure who is asking. "
        "Their present password works until then.",
        _password_link,
        "Made a link for a new password.",
        applies=lambda user: settings.PASSWORDS and user.is_active,
    ),
    "export": Action(
        "Export their data",
        "This is the file that they can download from History. It leaves out the seed of any game "
        "in play. While they’re in an open challenge, it leaves out that game and their practice.",
        _export,
        "Exported their data.",
        permissions=("games.view_user", "games.view_game"),
        for_guests=True,
    ),
    "email": Action(
        "Change email",
        "It’s used only to reset a forgotten password. Leave it empty to remove it.",
        lambda _, player, given: services.set_email(player.user, given["email"]),
        "Saved the email address of {player}.",
        form=_EmailForm,
    ),
    "role": Action(
        "Change role",
        "A reviewer looks after the leaderboards and names. An admin can do everything. "
        "Anyone who becomes either has to sign in again.",
        lambda _, player, given: services.set_role(
            player.user, Role(given["role"]), given["groups"]
        ),
        "Saved the role of {player}.",
        permissions=None,
        form=_RoleForm,
        admins_own=True,
    ),
    "disconnect": Action(
        "Disconnect",
        "They’re signed out everywhere, and will need their password to sign in.",
        lambda _, player, given: services.disconnect(player.user),
        "{player} is disconnected from single sign-on.",
        applies=is_connected,
    ),
    "deactivate": Action(
        "Deactivate",
        "They’re signed out everywhere, and can’t sign in until you reactivate them. Their games "
        "stay, on the leaderboards too unless you hide them.",
        lambda _, player, given: services.set_active(player.user, False),
        "{player} can no longer sign in.",
        applies=lambda user: user.is_active,
    ),
    "reactivate": Action(
        "Reactivate",
        "They’ll be able to sign in again.",
        lambda _, player, given: services.set_active(player.user, True),
        "{player} is active again.",
        applies=lambda user: not user.is_active,
    ),
}
