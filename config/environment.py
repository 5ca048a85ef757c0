"""Reads settings from the environment, and names the variable when its value makes no sense."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from email.policy import default as email_policy
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_env = environ.Env()

_STARTTLS_PORTS = (25, 587, 2525)


def text(name: str) -> str:
    """Returns the variable's value, stripped.

    It avoids django-environ, which takes a leading $ for another variable's name.
    """
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    return bool(_env.parse_value(text(name), bool))


def number(name: str, default: int, *, least: int = 0) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """Returns the variable's value, which must be one of the choices. The first is the default."""
    value = text(name).lower() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def public_url(name: str) -> SplitResult | None:
    if not text(name):
        return None
    address = text(name).rstrip("/")
    host, path = r"([\w.-]+|\[[0-9a-f:]+\])(:[0-9]+)?", r"(/[a-z0-9_~-][a-z0-9_.~-]*)*"
    if not re.fullmatch(f"https?://{host}{path}", address.lower()):
        raise ImproperlyConfigured(
            f"{name} must be an address such as https://yacht.example.org or "
            "https://example.org/yacht, with only letters, digits and - _ . ~ in its path."
        )
    url = urlsplit(address)
    # Browsers leave the default port out of Origin.
    default_port = ":443" if url.scheme == "https" else ":80"
    return url._replace(netloc=url.netloc.lower().removesuffix(default_port))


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
