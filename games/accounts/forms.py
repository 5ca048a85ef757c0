"""The forms for signing up, signing in and changing an account."""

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
from games.lib import names
from games.lib.names import folded
from games.models import User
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


class SignupForm(allauth_forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("Shown on the Daily boards, unless you opt out.")
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        if settings.CAN_SEND_EMAIL:
            self.fields["email"].help_text = _("Used only to reset a forgotten password.")
        else:
            self.fields["email"].help_text = _(
                "This site sends no email: its admin resets passwords."
            )


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    def clean_email(self) -> str:
        """Finds the accounts with this address, in any letter case.

        allauth finds only an address stored in small letters, and Django stores it as typed.
        """
        email: str = self.cleaned_data["email"].lower()
        self.users = list(User.objects.filter(email__iexact=email, is_active=True))
        return email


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
            raise forms.ValidationError(_("That is not your password."))


class EmailForm(PasswordCheck):
    email = forms.EmailField(
        label=_("Email"), required=False, max_length=254, help_text=_("Leave empty to remove it.")
    )
    field_order = ["email", "password"]


class NewcomerForm(forms.Form):
    """Asks a newcomer by single sign-on for a name. The service checks it."""

    username = forms.CharField(
        label=_("Username"),
        help_text=_("Shown on the Daily boards, unless you opt out."),
        widget=forms.TextInput({"autocomplete": "username", "dir": "auto"}),
    )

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
