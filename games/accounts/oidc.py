"""Talks to the provider of single sign-on through allauth, and reports who it vouches for.

allauth stops there: it makes and matches no account. This module needs the `oidc` extra.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.providers.openid_connect.views import callback
from django.db import Error as DatabaseError
from django.http import HttpRequest
from django.utils.translation import gettext_noop

from games.rules import Refusal

_logger = logging.getLogger(__name__)

PROVIDER = "sso"


class ProviderFailed(Refusal):
    sentence = gettext_noop("The sign-in service is not working just now. Try again later.")


class NotSignedIn(Refusal):
    sentence = gettext_noop("That sign-in was cancelled, refused or had expired. Try again.")


class Answer(NamedTuple):
    issuer: str
    subject: str
    name: str  # only a suggestion
    next_path: str
    asked_by: int | None  # the account that was signed in as the round trip began


class _Answered(Exception):
    """Carries allauth's `SocialLogin` out of its flow."""


class Adapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        raise _Answered(sociallogin)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        exception: Exception | None = None,
        **details: Any,
    ) -> None:
        if exception is None:
            _logger.warning("Single sign-on ended with %r.", request.GET.get("error", "no state"))
        raise exception or NotSignedIn()


def address_to_ask(request: HttpRequest, next_path: str | None) -> str:
    """Returns the provider's page for this browser, which asks an account to sign in again."""
    user_id = request.user.pk
    with _provider_faults():
        provider = get_adapter().get_provider(request, PROVIDER)
        fields = {"prompt": "login"} if user_id else {}
        return str(provider.redirect(request, "login", next_path, user_id, auth_params=fields).url)


def answer_in(request: HttpRequest) -> Answer:
    """Checks the request by which the provider has sent the browser back."""
    with _provider_faults():
        try:
            callback(request, PROVIDER)
        except _Answered as answered:
            return _read(*answered.args)
        raise NotSignedIn


def _read(login: Any) -> Answer:
    token, user, state = login.account.extra_data["id_token"], login.user, login.state
    if token["sub"] != login.account.uid:
        raise ValueError("the ID token and the user's details name different people")
    name = user.username or user.first_name
    return Answer(token["iss"], token["sub"], name, state.get("next") or "", state.get("data"))


@contextmanager
def _provider_faults() -> Iterator[None]:
    """Turns a fault into a sentence. A wrong answer can make allauth raise almost anything."""
    try:
        yield
    except (Refusal, DatabaseError):
        raise
    except Exception as error:
        # Up to the first brace, since the provider's reply may follow, with its tokens.
        cause = repr(error.__cause__ or error).partition("{")[0]
        _logger.error("Single sign-on failed (%s): check the YACHT_OIDC settings.", cause)
        raise ProviderFailed from error
