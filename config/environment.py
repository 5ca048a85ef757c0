"""Reads settings from the environment, and names the variable when its value makes no sense."""

import re
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_env = environ.Env()


def text(name: str) -> str:
    value: str = _env.str(name, default="")
    return value.strip()


def flag(name: str) -> bool:
    return bool(_env.bool(name, default=False))


def number(name: str, default: int) -> int:
    value = text(name) or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def choice(name: str, *choices: str) -> str:
    """The first is the default."""
    value = text(name).lower() or choices[0]
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value


def public_url(name: str) -> SplitResult | None:
    if not text(name):
        return None
    address = text(name).lower().rstrip("/")
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]+)?", address):
        raise ImproperlyConfigured(
            f"{name} must be an address with no path, such as https://yacht.example.org."
        )
    url = urlsplit(address)
    # Browsers leave the default port out of Origin.
    default_port = ":443" if url.scheme == "https" else ":80"
    return url._replace(netloc=url.netloc.removesuffix(default_port))


def database(name: str) -> dict[str, Any]:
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
    return _parsed(name, ("smtp", "consolemail", "filemail"), _env.email_url_config, example)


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
