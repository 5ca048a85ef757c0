"""System checks for settings and models that are each valid, but cannot work."""

import re
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core import checks
from django.db import models

SQL_MODELS = ("games.Game", "games.Move", "games.User", "sessions.Session")  # used with games.sql

# What PostgreSQL or SQLite will not take as a name without quotes.
_RESERVED = """
    add all alter analyse analyze and any array as asc asymmetric authorization autoincrement
    between binary both case cast check collate collation column commit concurrently constraint
    create cross current_catalog current_date current_role current_schema current_time
    current_timestamp current_user default deferrable delete desc distinct do drop else end escape
    except exists false fetch for foreign freeze from full grant group having ilike in index
    initially inner insert intersect into is isnull join lateral leading left like limit localtime
    localtimestamp natural not nothing notnull null offset on only or order outer overlaps placing
    primary raise references returning right select session_user set similar some symmetric
    system_user table tablesample then to trailing transaction true union unique update user using
    values variadic verbose when where window with
"""
RESERVED_WORDS = frozenset(_RESERVED.split())


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = []
    if settings.SECURE_SSL_REDIRECT and not settings.ALLAUTH_TRUSTED_PROXY_COUNT:
        found.append(
            checks.Warning(
                "YACHT_URL is https, but no proxy is trusted to say that a request was.",
                hint="Set YACHT_PROXIES=1, or pages will redirect to themselves for ever.",
                id="games.W001",
            )
        )
    if not settings.WORKERS:
        found.append(
            checks.Error(
                "With no workers, nothing would answer.",
                hint="Set YACHT_WORKERS to 1 or more.",
                id="games.E001",
            )
        )
    return found


def check_sql_models(**kwargs: Any) -> list[checks.CheckMessage]:
    return [
        checks.Error(
            f"games.sql would mishandle this model: {fault}.",
            hint="Change the model, or teach games/sql.py about this and then relax this check.",
            obj=model,
            id="games.E002",
        )
        for model in map(apps.get_model, SQL_MODELS)
        for fault in sql_faults(model)
    ]


def sql_faults(model: type[models.Model]) -> Iterator[str]:
    """Yields each reason why `games.lib.sql` would mishandle the model.

    That module quotes no name, uses one table, and writes each value as it finds it.
    """
    options = model._meta
    if not _is_plain_name(options.db_table):
        yield f"the table name {options.db_table!r} needs quotes"
    if (options.concrete_model or model)._meta.parents:
        yield "some of its columns are in a parent's table"
    if options.order_with_respect_to:
        yield "order_with_respect_to needs save() to number the rows"
    for field in options.concrete_fields:
        if field.column != field.attname:
            yield f"{field.name} has a db_column"
        elif not _is_plain_name(field.attname):
            yield f"the column name {field.attname!r} needs quotes"
        if _is_set_on_saving(field):
            yield f"{field.name} gets its value in save(), as with auto_now"
        if field.generated or field.db_default is not models.NOT_PROVIDED:
            yield f"{field.name} gets its value from the database"
        if hasattr(field, "get_placeholder"):
            yield f"{field.name} needs SQL of its own around its value"
        if (field.attname == "id") != isinstance(field, models.AutoField):
            yield f"{field.name} must be an automatic key named id, or neither"


def _is_plain_name(name: str) -> bool:
    """Whether SQL can use the name without quotes.

    PostgreSQL lowers the case of such a name, and keeps 63 characters.
    """
    return bool(re.fullmatch("[a-z_][a-z0-9_]{0,62}", name)) and name not in RESERVED_WORDS


def _is_set_on_saving(field: "models.Field[Any, Any]") -> bool:
    if isinstance(field, models.DateField | models.TimeField):
        return bool(field.auto_now or field.auto_now_add)
    return type(field).pre_save is not models.Field.pre_save
