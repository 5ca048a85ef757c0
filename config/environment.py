"""Reads settings from the environment, and names the variable when its value makes no sense."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from email.policy import default as email_policy
from importlib.util import find_spec
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
import idna
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.validators import validate_email

_env = environ.Env()

_STARTTLS_PORTS = (25, 587, 2525)
_OIDC_NEEDS = ("YACHT_OIDC_URL", "YACHT_OIDC_CLIENT_ID", "YACHT_OIDC_CLIENT_SECRET")


def text(name: str) -> str:
    """Returns the variable's value, or the text of the file that its _FILE names, stripped.

    It avoids django-environ, which takes a leading $ for another variable's name.
    """
    value, file = (os.environ.get(each, "").strip() for each in (name, f"{name}_FILE"))
    if not file:
        return value
    if value:
        raise ImproperlyConfigured(f"Set {name} or {name}_FILE, but not both.")
    try:
        value = Path(file).read_text("utf-8").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise ImproperlyConfigured(f"{name}_FILE cannot be read: {error}.") from None
    if not value:
        raise ImproperlyConfigured(f"{name}_FILE names an empty file, {file}.")
    return value


def flag(name: str) -> bool:
    return bool(_env.parse_value(text(name), bool))


def number(name: str, default: int, *, least: int = 0) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """Returns the variable's value, which must be one of the choices. The first is the default."""
    value = text(name).lower().replace("_", "-") or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def public_url(name: str) -> SplitResult | None:
    """Returns the variable's address, spelled as a browser sends it in Host and Origin."""
    if not text(name):
        return None
    shape = r"(https?)://([^][/:@?#]+|\[[0-9a-f:]+\])(?::([0-9]+))?((?:/[\w~-][\w.~-]*)*)/*"
    found = re.fullmatch(shape, text(name), re.ASCII | re.IGNORECASE)
    if not found:
        raise ImproperlyConfigured(
            f"{name} must be an address such as https://yacht.example.org or "
            "https://example.org/yacht, with only letters, digits and - _ . ~ in its path."
        )
    scheme, host = found[1].lower(), _ascii_host(name, found[2])
    default_port = 443 if scheme == "https" else 80
    port = int(found[3] or default_port)
    if not 0 < port <= 65535:
        raise ImproperlyConfigured(f"{name} must have a port from 1 to 65535, not {port}.")
    return SplitResult(scheme, host if port == default_port else f"{host}:{port}", found[4], "", "")


def _ascii_host(name: str, typed: str) -> str:
    if "_" in typed:
        raise ImproperlyConfigured(
            f"{name} has an underscore in its host, and Django refuses every request for such a "
            "host. Choose a name without one."
        )
    with suppress(ValueError):
        if typed.startswith("["):
            return f"[{IPv6Address(typed.strip('[]'))}]"
        # Python's own codec follows older rules than browsers do, and would turn ß into ss.
        host = typed.lower() if typed.isascii() else idna.encode(typed, uts46=True).decode()
        host = host.removesuffix(".")
        if host.rpartition(".")[2].isdecimal():
            return str(IPv4Address(host))
        if re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", host):
            return host
    raise ImproperlyConfigured(
        f"{name} must have a domain name or an IP address as its host, not {typed!r}. "
        "Write a name that has symbols in its xn-- form."
    )


def database(name: str) -> dict[str, Any]:
    if re.fullmatch(r"sqlite://[^/]*/?(:memory:)?", text(name)):
        raise ImproperlyConfigured(
            f"{name} names no file, so nothing would be kept. Write sqlite:////path/to/yacht.db."
        )
    example = "postgres://user:password@host/name"
    config = _parsed(
        name, ("postgres://", "postgresql://", "sqlite://"), _env.db_url_config, example
    )
    if "postgres" in config.get("ENGINE", "") and not find_spec("psycopg"):
        raise ImproperlyConfigured(
            f'{name} names PostgreSQL, which needs an extra: in a clone, pip install ".[postgres]".'
        )
    return config


def email(name: str) -> dict[str, Any]:
    example = "smtp+tls://user:password@host:587"
    config = _parsed(name, ("smtp", "consolemail", "filemail"), _env.email_url_config, example)
    if text(name).startswith("smtp"):
        config["EMAIL_BACKEND"] = "config.mail.Backend"
    # django-environ makes smtps STARTTLS, which is right only on the ports that speak nothing else.
    if text(name).startswith("smtps:") and config["EMAIL_PORT"] not in _STARTTLS_PORTS:
        config |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    return config


def sender(name: str) -> str:
    value = text(name)
    if not value:
        return ""
    with suppress(ValueError, IndexError):  # the parser raises these for some half addresses
        header: Any = email_policy.header_factory("From", value)
        [address] = header.addresses
        if address.domain and address.username.isascii() and not header.defects:
            return value
    raise ImproperlyConfigured(
        f"{name} must look like yacht@example.org or Yacht <yacht@example.org>, not {value!r}."
    )


def contact(name: str) -> str:
    """Returns the variable's email or web address, as a link's target."""
    value = text(name).removeprefix("mailto:")
    if not value or _is_web_address(value):
        return value
    with suppress(ValidationError):
        validate_email(value)
        return f"mailto:{value}"
    raise ImproperlyConfigured(
        f"{name} must look like host@example.org or https://example.org/contact, not {value!r}."
    )


def single_sign_on() -> dict[str, str]:
    """Returns the OpenID Connect provider and our credentials there, or nothing if none is set."""
    values = {name: text(name) for name in _OIDC_NEEDS}
    label = text("YACHT_OIDC_NAME")
    if not (label or any(values.values())):
        return {}
    if missing := [name for name, value in values.items() if not value]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    issuer, client, secret = values.values()
    if not _is_web_address(issuer):
        raise ImproperlyConfigured(
            f"YACHT_OIDC_URL must be the issuer, such as https://id.example.org, not {issuer!r}."
        )
    if not all(map(find_spec, ("authlib", "cryptography", "jwt", "requests"))):
        raise ImproperlyConfigured(
            'YACHT_OIDC_URL needs an extra: in a clone, pip install ".[oidc]".'
        )
    return {
        "name": label or urlsplit(issuer).netloc,
        "client_id": client,
        "secret": secret,
        "issuer": issuer.removesuffix("/.well-known/openid-configuration").rstrip("/"),
    }


def _is_web_address(value: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s/?#]+\S*", value, re.IGNORECASE))


def _parsed(
    name: str, schemes: tuple[str, ...], parse: Callable[[str], Any], example: str
) -> dict[str, Any]:
    url = text(name)
    if not url:
        return {}
    with suppress(ValueError, ImproperlyConfigured):
        if url.startswith(schemes) and "://" in url:
            return dict(parse(url))
    raise ImproperlyConfigured(
        f"{name} must look like {example}, with any symbol in the password percent-encoded."
    )
