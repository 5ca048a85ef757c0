"""The filters and page numbers of History, Stats and the leaderboards."""

from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy, pgettext_lazy
from django_stubs_ext import StrOrPromise

from games.queries.history import ORDERS
from games.rules import MODE_NAMES, Status
from games.rules.translation import translatable

_STATUS_NAMES = {
    Status.PLAYING: translatable("Open"),
    Status.FINISHED: translatable("Finished"),
    Status.ABANDONED: translatable("Abandoned"),
}


class KeywordField(forms.ChoiceField):
    """An optional choice, by key or label in any letter case, whose error lists the choices."""

    def __init__(self, choices: list[tuple[str, str]], **options: Any) -> None:
        allowed = ", ".join(key for key, _ in choices if key)
        refusal = format_lazy(gettext_lazy("Choose one of: {allowed}."), allowed=allowed)
        shown = [(key, gettext_lazy(translatable(label))) for key, label in choices]
        messages = {"invalid_choice": refusal}
        super().__init__(choices=shown, required=False, error_messages=messages, **options)
        self.key_by_label = {label.lower(): key for key, label in choices}

    def to_python(self, value: Any) -> str:
        typed = str(value or "").strip().lower()
        return self.key_by_label.get(typed, typed)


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
        error_messages={"invalid": gettext_lazy("Write a date like 2026-12-25.")},
    )


class PageForm(forms.Form):
    page = NumberField(label=gettext_lazy("Page"), required=False, min_value=1, max_value=1_000_000)

    def clean_page(self) -> int:
        return int(self.cleaned_data["page"] or 1)


class DateRange(forms.Form):
    since = _date_field(pgettext_lazy("the first date to show", "Since"))
    until = _date_field(pgettext_lazy("the last date to show", "Until"))

    def clean_until(self) -> Any:
        since, until = self.cleaned_data.get("since"), self.cleaned_data["until"]
        if since and until and until < since:
            raise forms.ValidationError(gettext_lazy("That is before the Since date."))
        return until


class HistoryFilter(DateRange, PageForm):
    mode = KeywordField([("", "All modes"), *MODE_NAMES.items()], label=gettext_lazy("Mode"))
    status = KeywordField(
        [("", "Any status"), *_STATUS_NAMES.items()], label=gettext_lazy("Status")
    )
    sort = KeywordField(
        [(key, f"{key.capitalize()} first") for key in ORDERS], label=gettext_lazy("Sort")
    )

    field_order = ["mode", "status", "since", "until", "sort"]

    @property
    def chosen(self) -> dict[str, Any]:
        """The filters that are set. A form with an error has none."""
        fields = self.cleaned_data if self.is_valid() else {}
        return {name: value for name, value in fields.items() if value and name != "page"}


class YearForm(forms.Form):
    year = NumberField(required=False)
