"""Where this site's accounts differ from allauth's defaults."""

import logging
from copy import copy
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from games.accounts import services
from games.accounts.forms import MailFailed
from games.accounts.views import sign_in
from games.core.addresses import absolute
from games.core.membership import may_sign_up
from games.lib import names
from games.models import User
from games.web import limits

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "enter_current_password": gettext_lazy("That isn’t your current password."),
        "username_password_mismatch": gettext_lazy("Wrong username or password."),
        "too_many_login_attempts": format_lazy(
            gettext_lazy("Too many failed sign-ins. Try again in {minutes} minutes."),
            minutes=settings.LOCK_MINUTES,
        ),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return may_sign_up(get_next_redirect_url(request))

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = names.tidy(username)
        if refusal := names.fault_in(name) if shallow else User.objects.why_refused(name):
            raise ValidationError(refusal)
        return name

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        if commit:
            services.create(user, listed=form.cleaned_data["listed"])
        return user

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return str(super().get_client_ip(request))
        except ImproperlyConfigured:
            raise ImproperlyConfigured(
                "X-Forwarded-For names fewer proxies than YACHT_PROXIES does: lower that setting."
            ) from None

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Counts a sign-in attempt against its account, however its name or the Host was typed.

        The count goes by the password's hash too, so a new password lifts the lock.
        """
        name = credentials.get("username", "")
        user = User.objects.named(name)
        key = f"account:{user.pk}:{user.password}" if user else f"name:{names.loose_spelling(name)}"
        on_one_host = copy(request)  # allauth keeps a count for each host
        on_one_host.META = request.META | {"HTTP_HOST": "localhost"}
        try:
            super().pre_authenticate(on_one_host, username=key)
        except ValidationError:
            limits.log_refusal("Locked sign-in", request)
            raise

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        limits.log_refusal("Failed sign-in", request)

    def get_reset_password_from_key_url(self, key: str) -> str:
        """Returns the link for a reset email, on the site's public address.

        The Host header cannot be trusted here, since whoever asks for the link chooses it.
        """
        link = str(super().get_reset_password_from_key_url(key))
        return absolute(self.request, urlsplit(link).path)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def set_password(self, user: User, password: str) -> None:
        user.set_password(password)
        services.store_password(user)

    def login(self, request: HttpRequest, user: User) -> None:
        sign_in(request, user, get_next_redirect_url(request))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Could not send an email (%s): check EMAIL_URL.", error)
            raise MailFailed from error
