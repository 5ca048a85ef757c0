"""What the club pages ask for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy

from games.models.clubs import ASIDE_REASON_LENGTH, CLUB_NAME_LENGTH
from games.rules.translation import translatable
from games.web.forms import DateField

# Controls, and the marks that would turn the rest of a shared line back to front.
_UNPRINTED = re.compile("[\x01-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class LineField(forms.CharField):
    """A field for one line of text, which must hold a visible character."""

    def __init__(self, noun: str, blank: str, max_length: int, **options: Any) -> None:
        messages = {
            "required": blank,
            "max_length": f"{noun} can have at most {max_length} characters.",
            "null_characters_not_allowed": f"{noun} can’t contain a NUL character.",
        }
        translated = {code: gettext_lazy(translatable(each)) for code, each in messages.items()}
        super().__init__(max_length=max_length, error_messages=translated, **options)

    def to_python(self, value: Any) -> str:
        line = " ".join(_UNPRINTED.sub("", value or "").split())
        return line if any(unicodedata.category(each)[0] in "LNPS" for each in line) else ""


class _LongSelect(forms.Select):
    """A flat list of choices. Django renders two templates for each, which is slow for hundreds."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value)
        rows = ((key, " selected" * (key in chosen), label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        attributes = flatatt({"name": name, **self.build_attrs(self.attrs, attrs)})
        return format_html("<select{}>{}</select>", attributes, options)


class ClubForm(forms.Form):
    """The base of the club forms. By itself it has no fields, and confirms a question."""

    def offer(self, names: Iterable[str], player_ids: Mapping[str, int]) -> None:
        """Fills the form's list of members, if it has one. The service checks the member sent.

        Each choice has its member's id, so it means the same person after a change of name.
        """
        if "member" in self.fields:
            values = ((f"{player_ids[name]}:{name}", name) for name in names)
            choices = [("", gettext_lazy("Choose a member")), *values]
            self.fields["member"].widget.choices = choices


class NameForm(ClubForm):
    name = LineField(
        "A club’s name", "Give the club a name.", CLUB_NAME_LENGTH, label=gettext_lazy("Club name")
    )


class RenewForm(ClubForm):
    invite = forms.CharField(required=False, widget=forms.HiddenInput)


class MemberForm(ClubForm):
    member = LineField(
        "A member’s name", "Choose a member.", 170, label=gettext_lazy("Member"), widget=_LongSelect
    )
    player_id: int | None = None  # where the choice came as `id:name`

    def clean_member(self) -> str:
        chosen = re.fullmatch("([0-9]{1,18}):(.+)", self.cleaned_data["member"])
        self.player_id = int(chosen[1]) if chosen else None
        return str(chosen[2] if chosen else self.cleaned_data["member"])


class ResultForm(MemberForm):
    date = DateField(
        label=gettext_lazy("Day"),
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages=dict.fromkeys(
            ("required", "invalid"), gettext_lazy("Enter a date like 2026-12-25.")
        ),
    )


class SetAsideForm(ResultForm):
    reason = LineField(
        "A reason",
        "Give a reason.",
        ASIDE_REASON_LENGTH,
        label=gettext_lazy("Reason"),
        help_text=gettext_lazy("Every member will see it."),
    )
