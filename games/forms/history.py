"""The filters and page numbers of History, Stats and the leaderboards."""

from typing import Any

from django import forms

from games.queries.history import ORDERS
from games.rules import MODE_NAMES, Status

_STATUS_NAMES = {Status.PLAYING: "Open", Status.FINISHED: "Finished", Status.ABANDONED: "Abandoned"}


class KeywordField(forms.ChoiceField):
    """An optional choice, by key or label in any letter case, whose error lists the choices."""

    def __init__(self, choices: list[tuple[str, str]]) -> None:
        allowed = ", ".join(key for key, _ in choices if key)
        messages = {"invalid_choice": f"Choose one of: {allowed}."}
        super().__init__(choices=choices, required=False, error_messages=messages)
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


def _date_field() -> forms.DateField:
    return DateField(
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "Write a date like 2026-12-25."},
    )


class PageForm(forms.Form):
    page = NumberField(required=False, min_value=1, max_value=1_000_000)

    def clean_page(self) -> int:
        return int(self.cleaned_data["page"] or 1)


class DateRange(forms.Form):
    since = _date_field()
    until = _date_field()

    def clean_until(self) -> Any:
        since, until = self.cleaned_data.get("since"), self.cleaned_data["until"]
        if since and until and until < since:
            raise forms.ValidationError("That is before the Since date.")
        return until


class HistoryFilter(DateRange, PageForm):
    mode = KeywordField([("", "All modes"), *MODE_NAMES.items()])
    status = KeywordField([("", "Any status"), *_STATUS_NAMES.items()])
    sort = KeywordField([(key, f"{key.capitalize()} first") for key in ORDERS])

    field_order = ["mode", "status", "since", "until", "sort"]

    @property
    def chosen(self) -> dict[str, Any]:
        """The filters that are set. A form with an error has none."""
        fields = self.cleaned_data if self.is_valid() else {}
        return {name: value for name, value in fields.items() if value and name != "page"}


class YearForm(forms.Form):
    year = NumberField(required=False)
