"""Talks to the provider of single sign-on, and reports who it vouches for.

Authlib makes the round trip, and PyJWT checks the ID token. This module needs the `oidc` extra.
"""

import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_urlsafe
from typing import Any, NamedTuple
from urllib.parse import quote

import jwt
from authlib.integrations.requests_client import OAuth2Session, OAuthError
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_noop
from requests.adapters import HTTPAdapter

from games.core.addresses import absolute
from games.lib import time
from games.rules import Refusal
from games.web.sessions import SIGN_ON_LIFETIME

_logger = logging.getLogger(__name__)

TRIP_SECONDS = 1800
_TRIPS, _MOST_TRIPS = "trips", 5  # in the session, one for each tab that is at the provider
_TIMEOUT_SECONDS = 5
_CLOCKS_DIFFER_SECONDS = 300
_ROUNDING_SECONDS = 2
_BASIC, _POST = "client_secret_basic", "client_secret_post"

Json = dict[str, Any]


class ProviderFailed(Refusal):
    sentence = gettext_noop("The sign-in service isn’t working right now. Try again later.")


class NotSignedIn(Refusal):
    sentence = gettext_noop("That sign-in was cancelled, turned down or took too long. Try again.")


class NotAskedAgain(Refusal):
    sentence = gettext_noop(
        "The sign-in service didn’t ask who you are. Sign out there, then try again."
    )


class Answer(NamedTuple):
    issuer: str
    subject: str
    name: str  # only a suggestion
    next_path: str
    asked_by: int | None  # the account that was signed in as the round trip began
    proved_at: float = 0  # when they last signed in at the provider, if it says


class _Trip(NamedTuple):
    state: str
    nonce: str
    verifier: str
    began_at: float
    asks_again: bool
    next_path: str
    asked_by: int | None


def issuer() -> str:
    """Returns the issuer as the provider spells it."""
    with _provider() as (_, about):
        return str(about["issuer"])


def address_to_ask(request: HttpRequest, next_path: str, *, again: bool) -> str:
    """Returns the provider's page for this browser. `again` has it ask even someone it knows."""
    secrets = token_urlsafe(), token_urlsafe(), token_urlsafe()
    trip = _Trip(*secrets, time.now().timestamp(), again, next_path, request.user.pk)
    with _provider() as (client, about):
        address, _ = client.create_authorization_url(
            about["authorization_endpoint"],
            redirect_uri=_way_back(request),
            scope="openid profile",  # with no email, since none is ever used
            state=trip.state,
            nonce=trip.nonce,
            code_verifier=trip.verifier,
            prompt="login" if again else None,
            max_age="0" if again else str(int(SIGN_ON_LIFETIME.total_seconds())),
        )
    request.session[_TRIPS] = [*request.session.get(_TRIPS, []), trip][-_MOST_TRIPS:]
    return str(address)


def answer_in(request: HttpRequest) -> Answer:
    """Checks the request by which the provider has sent the browser back."""
    trip = _end_trip(request)
    with _provider() as (client, about):
        grant = {"code": request.GET["code"], "code_verifier": trip.verifier}
        tokens = _fetch_tokens(client, about, grant | {"redirect_uri": _way_back(request)})
        claims = _verified(tokens["id_token"], client, about)
        if claims.get("nonce") != trip.nonce:
            raise ValueError("the ID token belongs to another sign-in")
        person = claims["iss"], claims["sub"], _name(claims, client, about)
        return Answer(*person, trip.next_path, trip.asked_by, _proved_at(claims, trip))


def _way_back(request: HttpRequest) -> str:
    return absolute(request, reverse("account_oidc_callback"))


def _end_trip(request: HttpRequest) -> _Trip:
    """Uses up the round trip that this request ends, and refuses one that brought no code."""
    trips = {each[0]: _Trip(*each) for each in request.session.get(_TRIPS, [])}
    trip = trips.pop(request.GET.get("state"), None)
    if not trip or time.now().timestamp() - trip.began_at > TRIP_SECONDS:
        raise NotSignedIn
    request.session[_TRIPS] = list(trips.values())
    if not request.GET.get("code"):
        reason = request.GET.get("error"), request.GET.get("error_description", "")
        _logger.warning("Single sign-on ended with %.100r: %.300r.", *reason)
        raise NotSignedIn
    return trip


def _fetch_tokens(client: OAuth2Session, about: Json, grant: Json) -> Json:
    """Trades the code for tokens, with Basic credentials or else with credentials in the form.

    A provider lists the ways that it knows, but not the one that this site is registered for.
    """
    # RFC 6749, 2.3.1 has these encoded first, which Authlib leaves out.
    basic = quote(client.client_id, safe=""), quote(client.client_secret, safe="")
    ways = {_BASIC: basic, _POST: client.client_auth(_POST)}
    reasons = []
    for way, auth in ways.items():
        if way in about.get("token_endpoint_auth_methods_supported", ways):
            try:
                return dict(client.fetch_token(about["token_endpoint"], auth=auth, **grant))
            except OAuthError as error:
                reasons.append(f"{way} got {error}")
    raise ValueError("; ".join(reasons) or "the provider takes no client secret")


def _verified(token: str, client: OAuth2Session, about: Json) -> Json:
    """Returns the ID token's claims, if the provider signed it, for this site and just now."""
    header = jwt.get_unverified_header(token)
    if header["alg"].startswith("HS"):
        key = client.client_secret
    else:
        keys = jwt.PyJWKSet.from_dict(_get(client, about["jwks_uri"], withhold_token=True))
        key = (keys[header["kid"]] if "kid" in header else keys.keys[0]).key
    return jwt.decode(
        token,
        key,
        algorithms=[header["alg"]],  # PyJWT refuses "none", or any other that the key is not for
        issuer=about["issuer"],
        audience=client.client_id,
        leeway=_CLOCKS_DIFFER_SECONDS,
        options={"require": ["sub", "iat", "exp"]},
    )


def _name(claims: Json, client: OAuth2Session, about: Json) -> str:
    if "preferred_username" not in claims and about.get("userinfo_endpoint"):
        details = _get(client, about["userinfo_endpoint"])
        if details["sub"] != claims["sub"]:
            raise ValueError("the ID token and the user's details name different people")
        claims = claims | details
    return str(claims.get("preferred_username") or claims.get("given_name") or "")


def _proved_at(claims: Json, trip: _Trip) -> float:
    """Returns when the person signed in at the provider, by our clock, or 0 if it does not say."""
    if "auth_time" not in claims:
        _logger.warning("The provider sent no auth_time, so this sign-in cannot confirm a change.")
        return 0
    proved_at = time.now().timestamp() - max(0.0, float(claims["iat"] - claims["auth_time"]))
    if trip.asks_again and proved_at < trip.began_at - _ROUNDING_SECONDS:
        raise NotAskedAgain
    return proved_at


class _SystemTrust(HTTPAdapter):
    """Trusts the system's certificate authorities, where requests knows only certifi's."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, ssl_context=ssl.create_default_context(), **kwargs)


@contextmanager
def _provider() -> Iterator[tuple[OAuth2Session, Json]]:
    """Gives a client and the discovery document, and turns any fault into a sentence."""
    ours = settings.OIDC["issuer"]
    try:
        with OAuth2Session(
            settings.OIDC["client_id"],
            settings.OIDC["secret"],
            code_challenge_method="S256",
            default_timeout=_TIMEOUT_SECONDS,
            leeway=0,  # or a token that lasts a minute would count as expired
        ) as client:
            client.mount("https://", _SystemTrust())
            about = _get(client, f"{ours}/.well-known/openid-configuration", withhold_token=True)
            if about["issuer"].rstrip("/") != ours:
                raise ValueError(f"the provider calls itself {about['issuer']}, not {ours}")
            yield client, about
    except Refusal:
        raise
    except Exception as error:  # a wrong answer can raise almost anything
        cause = f"{type(error).__name__}: {error}"  # not its repr, which may hold tokens
        _logger.error("Single sign-on failed (%r): check the YACHT_OIDC settings.", cause)
        raise ProviderFailed from error


def _get(client: OAuth2Session, address: str, **options: Any) -> Json:
    reply = client.get(address, **options)
    reply.raise_for_status()
    return dict(reply.json())
