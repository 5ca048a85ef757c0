"""Reads settings from the environment, and names the variable when its value makes no sense."""

import re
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
    if not text(name):
        return {}
    if not text(name).startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured(f"{name} must look like postgres://user:password@host/name.")
    return dict(_env.db_url_config(text(name)))


def email(name: str) -> dict[str, Any]:
    if not text(name):
        return {}
    config = dict(_env.email_url_config(text(name))) if "://" in text(name) else {}
    if not config.get("EMAIL_BACKEND"):
        raise ImproperlyConfigured(f"{name} must look like smtp+tls://user:password@host:587.")
    return config
