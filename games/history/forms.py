"""History's filters."""

from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy

from games.history.queries import ORDERS
from games.rules import MODE_NAMES, Status
from games.rules.translation import translatable
from games.web.forms import DateRange, PageForm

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
