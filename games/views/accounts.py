"""The account pages that allauth does not have, or has otherwise."""

from typing import Any, cast

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games.core.games import games_of
from games.core.ranking import why_visitor_unlisted
from games.daily.queries import has_opted_out, own_removals
from games.forms.accounts import EmailForm, MailFailed, NameForm, PasswordCheck
from games.models import Identity, User
from games.queries.device_links import may_link
from games.queries.signups import is_connected, uses_password
from games.rules.translation import translatable
from games.services import accounts, players
from games.web.forms import is_set

_STILL_HIDDEN = translatable("Your choice is saved, but an admin has hidden you from the boards.")


def _user(request: HttpRequest) -> User:
    return cast(User, request.user)


def signup_closed(request: HttpRequest, next_path: str) -> HttpResponse:
    context = {"takes_invites": settings.SIGNUPS == "invite", "next": next_path}
    return render(request, "account/signup_closed.html", context, status=403)


class SignupView(allauth_views.SignupView):
    def closed(self) -> HttpResponse:
        return signup_closed(self.request, self.get_next_url() or "")

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            return cast(HttpResponse, super().form_valid(form))
        except accounts.NameRefused as refusal:  # taken while the password was being hashed
            form.add_error("username", str(refusal))
            return cast(HttpResponse, self.form_invalid(form))


@require_safe
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    who = Identity(_user(request).pk)
    context = {
        "listed": not has_opted_out(who),
        "removals": own_removals(who),
        "uses_password": uses_password(_user(request)),
        "is_connected": bool(settings.SINGLE_SIGN_ON) and is_connected(_user(request)),
        "may_link": may_link(_user(request)),
        "can_send_email": settings.CAN_SEND_EMAIL,
    }
    return render(request, "account/overview.html", context)


@require_POST
@login_required
def listing(request: HttpRequest) -> HttpResponse:
    user, listed = _user(request), is_set(request.POST, "listed")
    players.set_listed(user, listed)
    if listed and why_visitor_unlisted(Identity(user.pk)):
        messages.warning(request, _(_STILL_HIDDEN))
    elif listed:
        messages.success(request, _("You are on the Daily boards."))
    else:
        messages.success(request, _("You are off the Daily boards."))
    return redirect("account")


@login_required
def rename(request: HttpRequest) -> HttpResponse:
    form = NameForm(request, initial={"username": _user(request).username})
    if form.is_valid():
        try:
            accounts.rename(_user(request), form.cleaned_data["username"])
        except accounts.NameRefused as refusal:
            form.add_error("username", str(refusal))
        else:
            messages.success(request, _("Your username is saved. Sign in with it from now on."))
            return redirect("account")
    return render(request, "account/name.html", {"form": form})


@login_required
def email(request: HttpRequest) -> HttpResponse:
    form = EmailForm(request, initial={"email": _user(request).email})
    if not form.is_valid():
        return render(request, "account/email.html", {"form": form})
    players.set_email(_user(request), form.cleaned_data["email"])
    messages.success(request, _("Your email address is saved."))
    return redirect("account")


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    form, user = PasswordCheck(request), _user(request)
    if not form.is_valid():
        games = games_of(Identity(user.pk)).count()
        return render(request, "account/delete.html", {"form": form, "games": games})
    players.delete_account(user)
    auth.logout(request)
    messages.success(request, _("Your account and all its games are deleted."))
    return redirect("home")


@require_POST
@login_required
def sign_out_everywhere(request: HttpRequest) -> HttpResponse:
    accounts.sign_out_everywhere(_user(request))
    auth.logout(request)
    messages.success(request, _("You are signed out on every device."))
    return redirect("home")


@login_required
def set_password(request: HttpRequest) -> HttpResponse:
    """Gives an account its first password, once it has signed in again."""
    if (check := PasswordCheck(request)).needs_sign_in:
        return render(request, "account/password_set.html", {"form": check})
    return cast(HttpResponse, allauth_views.password_set(request))


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.CAN_SEND_EMAIL:
        return render(request, "account/no_mail.html")
    try:
        return cast(HttpResponse, allauth_views.password_reset(request))
    except MailFailed:
        return render(request, "account/mail_failed.html")
