"""The forms for signing up, signing in and changing an account."""

import unicodedata
from copy import copy
from typing import Any, cast

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games.accounts.queries import uses_password
from games.core.addresses import TOKEN, Addresses
from games.core.membership import invited_by_path
from games.lib import names
from games.lib.names import folded
from games.models import User
from games.web.privacy import is_private
from games.web.sessions import has_fresh_proof


class MailFailed(Exception):
    """The mail server could not be reached, or would not take the email."""


class LoginForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        token = self.request.GET.get(TOKEN, "") if self.request else ""
        reset = Addresses(token=token).link(reverse("account_reset_password"))
        link = format_html('<a href="{}">{}</a>', reset, _("Forgot your password?"))
        self.fields["password"].help_text = link

    def clean_login(self) -> str:
        return folded(self.cleaned_data["login"])


class ListedField(forms.ChoiceField):
    """Asks at a sign-up whether to be on the leaderboards. No answer leaves the one that is chosen.

    That is No for someone who comes for a club, on a site that strangers can read.
    """

    def __init__(self, next_path: str | None) -> None:
        is_invited = invited_by_path(next_path) is not None
        super().__init__(
            label=_("Show your name on the leaderboards?"),
            help_text=_("Your clubs see it either way.") if is_invited else "",
            choices=[("yes", _("Yes")), ("no", _("No"))],
            initial="no" if is_invited and not is_private() else "yes",
            required=False,
            widget=forms.RadioSelect,
        )

    def clean(self, value: Any) -> bool:
        return bool(super().clean(str(value or "").strip().lower() or self.initial) == "yes")


class SignupForm(allauth_forms.SignupForm):
    def __init__(self, *args: Any, next_path: str | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters, and hard to guess.")
        self.fields["email"].help_text = _("Only used if you forget your password.")
        self.fields["listed"] = ListedField(next_path)
        if not (settings.CAN_SEND_EMAIL or self.data.get("email")):  # a program may still send one
            del self.fields["email"]


class _ResetTokens(allauth_forms.EmailAwarePasswordResetTokenGenerator):
    """Makes reset links that end with the account's sessions, as its other links do."""

    def make_token(self, user: User) -> str:
        return str(super().make_token(self._stamped(user)))

    def check_token(self, user: User, token: str) -> bool:
        return user.is_active and super().check_token(self._stamped(user), token)

    def _stamped(self, user: User) -> User:
        stamped = copy(user)
        stamped.password += str(user.sign_outs or "")
        return stamped


class ResetLinkForm(allauth_forms.UserTokenForm):
    token_generator = _ResetTokens()


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    def clean_email(self) -> str:
        """Finds the accounts with this address, in any letter case and either form of its domain.

        allauth finds only an address stored in small letters, and Django stores it as typed.
        """
        email = _in_ascii(self.cleaned_data["email"])
        alike = User.objects.filter(email__istartswith=f"{email.rpartition('@')[0]}@")
        self.users = [user for user in alike if user.is_active and _in_ascii(user.email) == email]
        return email

    def save(self, request: HttpRequest) -> str:
        return str(super().save(request, token_generator=ResetLinkForm.token_generator))


def _in_ascii(email: str) -> str:
    """Spells an address in small letters, and `bücher.example` as `xn--bcher-kva.example`.

    Python's own IDNA would turn ß into ss, which is somebody else's domain.
    """
    local, _at, domain = unicodedata.normalize("NFC", email.lower()).rpartition("@")
    labels = [
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}"
        for label in domain.split(".")
    ]
    return f"{local}@{'.'.join(labels)}"


class PasswordCheck(forms.Form):
    """Asks a signed-in user for their password, before a change to their account.

    An account that uses none must have just signed in at the provider instead.
    """

    password = forms.CharField(
        label=_("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, **kwargs)
        self.request, self.needs_sign_in = request, False
        if not uses_password(cast(User, request.user)):
            del self.fields["password"]
            self.needs_sign_in = not has_fresh_proof(request.session)

    def clean(self) -> None:
        if self.needs_sign_in:
            raise forms.ValidationError(_("Nothing was changed."))

    def clean_password(self) -> None:
        """Checks the password through allauth, so that a wrong guess counts as a failed sign-in."""
        name, password = folded(self.request.user.get_username()), self.cleaned_data["password"]
        adapter = get_adapter(self.request)
        if not adapter.authenticate(self.request, username=name, password=password):
            raise forms.ValidationError(_("That isn’t your password."))


class EmailForm(PasswordCheck):
    email = forms.EmailField(
        label=_("Email"),
        required=False,
        max_length=254,
        help_text=_("Leave empty to remove it."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    field_order = ["email", "password"]


class NewcomerForm(forms.Form):
    """Asks a newcomer by single sign-on for a name. The service checks it."""

    username = forms.CharField(
        label=_("Username"),
        widget=forms.TextInput({"autocomplete": "username", "dir": "auto"}),
    )

    def __init__(self, *args: Any, next_path: str | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["listed"] = ListedField(next_path)

    def clean_username(self) -> str:
        return names.tidy(self.cleaned_data["username"])


class NameForm(PasswordCheck):
    username = forms.CharField(
        label=_("New username"),
        widget=forms.TextInput({"autocomplete": "username", "dir": "auto"}),
    )
    field_order = ["username", "password"]

    def clean_username(self) -> str:
        name = names.tidy(self.cleaned_data["username"])
        if refusal := User.objects.why_refused(name, cast(User, self.request.user)):
            raise forms.ValidationError(refusal)
        return name
