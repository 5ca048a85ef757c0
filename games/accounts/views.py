"""The account pages that allauth lacks or has otherwise, and what every sign-in ends with."""

from copy import copy
from typing import Any, cast

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games.accounts import deletion, guest_games, services
from games.accounts.forms import EmailForm, MailFailed, NameForm, PasswordCheck
from games.accounts.queries import sign_on_of, uses_password
from games.clubs.queries import heirs_of
from games.clubs.services import join
from games.core.games import games_of
from games.core.membership import invited_by_path
from games.core.ranking import why_visitor_unlisted
from games.core.transactions import lock_again, queued_transaction
from games.daily.queries import has_opted_out, own_removals
from games.models import Identity, User
from games.models.player import NameRefused
from games.rules import Refusal
from games.rules.translation import translatable
from games.web import sessions
from games.web.forms import is_set
from games.web.kept import kept_sessions


def sign_in(
    request: HttpRequest, user: User, next_path: str | None = None, *, ends_at: float | None = None
) -> None:
    """Signs the browser in, asks about its guest's games, and joins any club it is invited to."""
    earlier = kept_sessions(request).get(user)
    if earlier is not None and earlier.session_key != request.session.session_key:
        earlier.flush()  # or it would outlast a sign-out
    with queued_transaction():
        lock_again(user)  # it may have been deleted while its password was being checked
        auth.login(request, user)
    sessions.set_end(request.session, ends_at)
    guest_games.note_sign_in(request, user)
    if club := invited_by_path(next_path):
        try:
            join(Identity(user.pk), club.invite)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, _("Welcome to %(club)s!") % {"club": club.name})


_STILL_HIDDEN = translatable("That’s saved, but an admin has hidden you from the leaderboards.")


def _user(request: HttpRequest) -> User:
    return cast(User, request.user)


def signup_closed(request: HttpRequest, next_path: str) -> HttpResponse:
    context = {"takes_invites": settings.SIGNUPS == "invite", "next": next_path}
    return render(request, "account/signup_closed.html", context, status=403)


class SignupView(allauth_views.SignupView):
    def closed(self) -> HttpResponse:
        return signup_closed(self.request, self.get_next_url() or "")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "next_path": self.get_next_url()}

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            response: HttpResponse = super().form_valid(form)
        except NameRefused as refusal:  # taken while the password was being hashed
            form.add_error("username", str(refusal))
            return cast(HttpResponse, self.form_invalid(form))
        if self.request.user.is_authenticated:
            guest_games.settle_at_sign_up(self.request)
        return response


@require_safe
@login_required
def overview(request: HttpRequest) -> HttpResponse:
    who = Identity(_user(request).pk)
    context = {
        "listed": not has_opted_out(who),
        "why_unlisted": why_visitor_unlisted(who),
        "removals": own_removals(who),
        "uses_password": uses_password(_user(request)),
        "sign_on": sign_on_of(_user(request)) if settings.SINGLE_SIGN_ON else None,
        "can_send_email": settings.CAN_SEND_EMAIL,
    }
    return render(request, "account/overview.html", context)


@require_POST
@login_required
def listing(request: HttpRequest) -> HttpResponse:
    user, listed = _user(request), is_set(request.POST, "listed")
    services.set_listed(user, listed)
    if listed and why_visitor_unlisted(Identity(user.pk)):
        messages.warning(request, _(_STILL_HIDDEN))
    elif listed:
        messages.success(request, _("You’re on the leaderboards."))
    else:
        messages.success(request, _("You’re off the leaderboards."))
    return redirect("account")


@login_required
def rename(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    form = NameForm(request, initial={"username": "" if user.rename_reason else user.username})
    if form.is_valid():
        try:
            services.rename(user, form.cleaned_data["username"])
        except NameRefused as refusal:
            form.add_error("username", str(refusal))
        else:
            messages.success(request, _("Your username is saved. Sign in with it from now on."))
            return redirect("account")
    return render(request, "account/name.html", {"form": form})


@login_required
def email(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    form = EmailForm(request, initial={"email": user.email})
    if not form.is_valid():
        return render(request, "account/email.html", {"form": form})
    before = user.email.lower()
    services.set_email(user, form.cleaned_data["email"])
    messages.success(request, _what_became_of_email(before, user.email))
    return redirect("account")


def _what_became_of_email(before: str, now: str) -> str:
    if now == before:
        if now:
            return _("That’s already your email address.")
        return _("Your account still has no email address.")
    return _("Your email address is saved.") if now else _("Your email address has been removed.")


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    form, user = PasswordCheck(request), _user(request)
    try:
        services.check_an_admin_stays([user])
        if not form.is_valid():
            games = games_of(Identity(user.pk)).count()
            context = {"form": form, "games": games, "hosted": heirs_of(user)}
            return render(request, "account/delete.html", context)
        deletion.delete_account(user)
    except services.LastAdmin as refusal:
        messages.error(request, str(refusal))
        return redirect("account")
    auth.logout(request)
    messages.success(request, _("Your account and all its games have been deleted."))
    return redirect("home")


@require_POST
@login_required
def sign_out_everywhere(request: HttpRequest) -> HttpResponse:
    services.sign_out_everywhere(_user(request))
    auth.logout(request)
    messages.success(request, _("You’re signed out on every device."))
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


def follow_reset_link(request: HttpRequest, uidb36: str, key: str) -> HttpResponse:
    """Opens a reset link. Several accounts' links may be open in one browser.

    allauth remembers only the last link's key, so it is first shown this account's again.
    """
    view, keys = allauth_views.password_reset_from_key, request.session.get("reset_keys", {})
    is_form = key == allauth_views.PasswordResetFromKeyView.reset_url_key
    if is_form and uidb36 in keys:
        reopened = copy(request)
        reopened.method = "GET"
        view(reopened, uidb36=uidb36, key=keys[uidb36])
    response: HttpResponse = view(request, uidb36=uidb36, key=key)
    if not is_form and "Location" in response:  # so the key was good
        keys[uidb36] = key
    if keys:  # afterwards, since allauth signs out any other account
        request.session["reset_keys"] = keys
    return response
