"""History's filters."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.core.addresses import HISTORY_FILTERS
from games.history.queries import ORDERS
from games.lib.formatting import dated
from games.rules import MODE_NAMES, Status
from games.rules.translation import translatable
from games.web.forms import DateField, DateRange, PageForm

_ORDER_NAMES = {"cleanest": "Best played", "costliest": "Worst played"}
_STATUS_NAMES = {
    Status.PLAYING: translatable("Open"),
    Status.FINISHED: translatable("Finished"),
    Status.ABANDONED: translatable("Quit early"),
}
_ONLY = {
    "": translatable("All games"),
    "yacht": translatable("With a Yacht"),
    "best": translatable("Your bests"),
    "trophy": translatable("With a trophy"),
}


class KeywordField(forms.ChoiceField):
    """An optional choice, by key or label in any letter case, whose error lists the choices."""

    def __init__(self, choices: list[tuple[str, str]], **options: Any) -> None:
        allowed = ", ".join(key for key, _ in choices if key)
        refusal = format_lazy(gettext_lazy("Choose one of: {allowed}."), allowed=allowed)
        shown = [(key, gettext_lazy(translatable(label))) for key, label in choices]
        messages = {"invalid_choice": refusal}
        super().__init__(choices=shown, required=False, error_messages=messages, **options)
        self.label_by_key: dict[str, Any] = dict(shown)
        self.key_by_label = {label.lower(): key for key, label in choices}

    def to_python(self, value: Any) -> str:
        typed = str(value or "").strip().lower()
        return self.key_by_label.get(typed, typed)


class HistoryFilter(DateRange, PageForm):
    q = forms.CharField(label=gettext_lazy("Search"), required=False, max_length=150)
    month = DateField(
        label=gettext_lazy("Month"),
        required=False,
        input_formats=["%Y-%m"],
        widget=forms.Select,
        error_messages={"invalid": gettext_lazy("Enter a month like 2026-12.")},
    )
    only = KeywordField(list(_ONLY.items()), label=gettext_lazy("Show"))
    mode = KeywordField([("", "All modes"), *MODE_NAMES.items()], label=gettext_lazy("Mode"))
    status = KeywordField(
        [("", "Any status"), *_STATUS_NAMES.items()], label=gettext_lazy("Status")
    )
    sort = KeywordField(
        [(key, f"{_ORDER_NAMES.get(key, key.capitalize())} first") for key in ORDERS],
        label=gettext_lazy("Sort"),
    )

    field_order = HISTORY_FILTERS

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.chosen.get("mode") != "two_player":  # Party takes these in
            modes = self.fields["mode"].widget
            modes.choices = [each for each in modes.choices if each[0] != "two_player"]

    @property
    def chosen(self) -> dict[str, Any]:
        """The filters that are set. A form with an error has none."""
        fields = self.cleaned_data if self.is_valid() else {}
        return {name: value for name, value in fields.items() if value and name != "page"}

    def offer_months(self, months: Sequence[date]) -> None:
        asked = [self.chosen["month"]] if "month" in self.chosen else []
        offered = sorted({*months, *asked}, reverse=True)
        choices = [(f"{each:%Y-%m}", dated(each, "F Y")) for each in offered]
        self.fields["month"].widget.choices = [("", _("Any month")), *choices]

    def in_force(self) -> list[tuple[str, list[str]]]:
        """Each filter that is set, in words, with the fields that make it."""
        said = [(self.in_words, ["since", "until"])] if self.in_words else []
        for name, value in self.chosen.items():
            if isinstance(field := self.fields[name], KeywordField) and value != "newest":
                said.append((field.label_by_key[value], [name]))
            elif name == "month":
                said.append((dated(value, "F Y"), [name]))
            elif name == "q":
                said.append((value, [name]))
        return said
