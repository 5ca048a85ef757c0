"""Attributes and hidden fields for a move's reply. `format_html` takes several times as long."""

from collections.abc import Mapping
from html import escape

from django.utils.safestring import SafeString


def _escaped(values: Mapping[str, object]) -> list[tuple[str, str]]:
    """Escapes each value, and leaves out any that is None. The names are the code's own."""
    return [(name, escape(str(value))) for name, value in values.items() if value is not None]


def data_attributes(values: Mapping[str, object]) -> SafeString:
    given = _escaped(values)
    return SafeString(" ".join([f'data-{name}="{value}"' for name, value in given]))


def hidden_fields(values: Mapping[str, object]) -> SafeString:
    given = _escaped(values)
    tags = [f'<input type="hidden" name="{name}" value="{value}">' for name, value in given]
    return SafeString("".join(tags))
