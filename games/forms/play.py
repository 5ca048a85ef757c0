"""Turns what a browser posts into what the rules take."""

from contextlib import suppress
from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from games import rules
from games.models.game import NAME_LENGTH
from games.rules import Action, Hold, Kind, Refusal
from games.rules.dice import DICE
from games.rules.translation import translatable


class Malformed(Refusal):
    sentence = "{problem}"


def _whole_number(problem: str, **limits: Any) -> forms.IntegerField:
    messages = dict.fromkeys(("required", "invalid", "min_value", "max_value"), problem)
    return forms.IntegerField(error_messages=messages, **limits)


_STEP = _whole_number(
    translatable("The move needs a step: the number of actions so far."),
    min_value=0,
    max_value=10**9,
)
_DIE = _whole_number(rules.errors.UnknownDie.sentence)
_DATE = forms.DateField(
    required=False,
    input_formats=["%Y-%m-%d"],
    error_messages={"invalid": translatable("That is not a date. Write one like 2026-12-25.")},
)
_NAME = forms.CharField(
    required=False,
    max_length=NAME_LENGTH,
    error_messages={
        "max_length": translatable(f"A name can have at most {NAME_LENGTH} characters."),
        "null_characters_not_allowed": translatable("A name cannot hold a NUL character."),
    },
)
_GAME_ID = forms.UUIDField(
    required=False,
    error_messages={"invalid": translatable("The game to replace is not a game id.")},
)


def _clean(field: forms.Field, value: str | None) -> Any:
    try:
        return field.clean(value)
    except forms.ValidationError as error:
        raise Malformed(problem=_(error.messages[0])) from None


def keyword(data: QueryDict, name: str) -> str:
    return data.get(name, "").strip().lower()


def is_set(data: QueryDict, name: str) -> bool:
    return keyword(data, name) in ("1", "true", "on", "yes")


def parse_action(kind: Kind, data: QueryDict) -> Action:
    if kind in (Kind.PAUSE, Kind.RESUME):
        return Action(kind)
    holds = data.getlist("hold") if kind in (Kind.ROLL, Kind.HOLD) else []
    return Action(
        kind,
        step=_clean(_STEP, data.get("step")),
        held=tuple(_clean(_DIE, die) for die in holds),
        category=keyword(data, "category"),
        confirmed=is_set(data, "confirm"),
    )


def ticked(data: QueryDict) -> Hold:
    """The dice that were ticked, so that a refusal can show them so. Other values are ignored."""
    return tuple(die for die in DICE if str(die) in data.getlist("hold"))


def parse_mode(data: QueryDict) -> rules.Mode:
    return rules.mode_named("daily" if is_set(data, "daily") else keyword(data, "mode"))


def parse_day(mode: rules.Mode, data: QueryDict) -> date | None:
    day: date | None = _clean(_DATE, keyword(data, "date"))
    if day and not mode.dated:
        raise Malformed(problem=_("Only the Daily has a date."))
    return day


def parse_names(mode: rules.Mode, data: QueryDict) -> list[str]:
    if not mode.has_rivals:
        return []
    typed = [_clean(_NAME, " ".join(name.split())) for name in data.getlist("name")]
    if len(typed) > mode.seats:
        sentence = _("%(mode)s takes %(seats)d names.")
        raise Malformed(problem=sentence % {"mode": _(mode.name), "seats": mode.seats})
    return typed


def parse_name(data: QueryDict) -> str:
    """Returns the `name` field, tidied. It may be blank."""
    name: str = _clean(_NAME, " ".join(data.get("name", "").split()))
    return name


def parse_replace(data: QueryDict) -> UUID | None:
    uuid: UUID | None = _clean(_GAME_ID, keyword(data, "replace"))
    return uuid


def parse_rematch(data: QueryDict) -> UUID | None:
    """Returns the id of the game whose names to offer. A mangled id is ignored."""
    with suppress(ValueError):
        return UUID(keyword(data, "rematch"))
    return None
