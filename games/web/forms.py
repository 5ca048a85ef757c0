"""Reads the fields that several features take: a move, a mode, a name, an id, a date, a page."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise

from games import rules
from games.core.addresses import HISTORY_FILTERS, Filters
from games.lib.formatting import dated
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
_NAME = forms.CharField(
    required=False,
    max_length=NAME_LENGTH,
    error_messages={
        "max_length": translatable(f"A name can have at most {NAME_LENGTH} characters."),
        "null_characters_not_allowed": translatable("A name can’t contain a NUL character."),
    },
)


def clean(field: forms.Field, value: str | None) -> Any:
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
        step=clean(_STEP, data.get("step")),
        held=tuple(clean(_DIE, die) for die in holds),
        category=keyword(data, "category"),
        confirmed=is_set(data, "confirm"),
    )


def ticked(data: QueryDict) -> Hold:
    """The dice that were ticked, so that a refusal can show them so. Other values are ignored."""
    return tuple(die for die in DICE if str(die) in data.getlist("hold"))


def parse_mode(data: QueryDict) -> rules.Mode:
    return rules.mode_named("daily" if is_set(data, "daily") else keyword(data, "mode"))


def tidy_name(typed: str) -> str:
    """Returns a seat's or a guest's name with single spaces. It may be blank."""
    return str(clean(_NAME, " ".join(typed.split())))


def parse_name(data: QueryDict) -> str:
    return tidy_name(data.get("name", ""))


def parse_id(data: QueryDict, name: str) -> UUID | None:
    try:
        return UUID(keyword(data, name)) if keyword(data, name) else None
    except ValueError:
        sentence = _("The field “%(name)s” isn’t a valid ID.")
        raise Malformed(problem=sentence % {"name": name}) from None


def history_filters(data: QueryDict) -> Filters:
    """History's filters as they were sent, for a game's pages to hand on."""
    return tuple((name, value) for name in HISTORY_FILTERS if (value := data.get(name)))


class Stripped(forms.Field):
    """A field that reads spaces alone as blank, which Django's dates and numbers do not."""

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.strip() if isinstance(value, str) else value)


class DateField(Stripped, forms.DateField):
    pass


class NumberField(Stripped, forms.IntegerField):
    pass


def _date_field(label: StrOrPromise) -> forms.DateField:
    return DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": gettext_lazy("Enter a date like 2026-12-25.")},
    )


class PageForm(forms.Form):
    page = NumberField(label=gettext_lazy("Page"), required=False, min_value=1, max_value=1_000_000)

    def clean_page(self) -> int:
        return int(self.cleaned_data["page"] or 1)


class DateRange(forms.Form):
    since = _date_field(pgettext_lazy("the first date to show", "From"))
    until = _date_field(pgettext_lazy("the last date to show", "To"))

    def clean_until(self) -> Any:
        since, until = self.cleaned_data.get("since"), self.cleaned_data["until"]
        if since and until and until < since:
            raise forms.ValidationError(gettext_lazy("That’s before the start date."))
        return until

    @property
    def in_words(self) -> str:
        """The dates that are in force, or nothing."""
        span = self.cleaned_data if self.is_valid() else {}
        days = {name: dated(span[name], "j M Y") for name in ("since", "until") if span.get(name)}
        if len(days) == 2:
            between = _("%(first)s to %(last)s") % {"first": days["since"], "last": days["until"]}
            return days["since"] if span["since"] == span["until"] else between
        if "since" in days:
            return _("Since %(since)s") % days
        return _("Until %(until)s") % days if days else ""
