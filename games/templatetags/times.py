"""Times, in the visitor's zone."""

from datetime import datetime, time

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.lib.formatting import dated

register = template.Library()
register.filter("dated", dated, expects_localtime=True)


@register.simple_tag
def zone_name() -> str:
    return timezone.get_current_timezone_name()


@register.filter
def moment(when: datetime, form: str) -> SafeString:
    shown = dated(timezone.localtime(when), form)
    return format_html('<time datetime="{}">{}</time>', when.isoformat(timespec="seconds"), shown)


@register.filter
def zoned(when: datetime, form: str = "H:i") -> SafeString:
    """Writes a time as `moment` does, followed by "UTC" or "your time"."""
    # Translators: after a time of day, which is in the reader's own time zone.
    sentence = _("{time} UTC") if zone_name() == "UTC" else _("{time} your time")
    return format_html(sentence, time=moment(when, form))


@register.simple_tag
def hours() -> list[time]:
    return [time(hour) for hour in range(24)]
