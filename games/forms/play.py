"""Turns what a browser posts into what the rules take."""

from contextlib import suppress
from datetime import date
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from games import rules
from games.rules.translation import translatable
from games.web.forms import Malformed, clean, keyword, tidy_name

_DATE = forms.DateField(
    required=False,
    input_formats=["%Y-%m-%d"],
    error_messages={"invalid": translatable("That is not a date. Write one like 2026-12-25.")},
)
_GAME_ID = forms.UUIDField(
    required=False,
    error_messages={"invalid": translatable("The game to replace is not a game id.")},
)


def parse_day(mode: rules.Mode, data: QueryDict) -> date | None:
    day: date | None = clean(_DATE, keyword(data, "date"))
    if day and not mode.dated:
        raise Malformed(problem=_("Only the Daily has a date."))
    return day


def parse_names(mode: rules.Mode, data: QueryDict) -> list[str]:
    if not mode.has_rivals:
        return []
    typed = [tidy_name(name) for name in data.getlist("name")]
    if len(typed) > mode.seats:
        sentence = _("%(mode)s takes %(seats)d names.")
        raise Malformed(problem=sentence % {"mode": _(mode.name), "seats": mode.seats})
    return typed


def parse_replace(data: QueryDict) -> UUID | None:
    uuid: UUID | None = clean(_GAME_ID, keyword(data, "replace"))
    return uuid


def parse_rematch(data: QueryDict) -> UUID | None:
    """Returns the id of the game whose names to offer. A mangled id is ignored."""
    with suppress(ValueError):
        return UUID(keyword(data, "rematch"))
    return None
