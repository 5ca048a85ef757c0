"""Times, in the visitor's zone."""

from datetime import datetime, time

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def zone_name() -> str:
    return timezone.get_current_timezone_name()


@register.filter
def moment(when: datetime, form: str) -> SafeString:
    shown = date_format(timezone.localtime(when), form)
    return format_html('<time datetime="{}">{}</time>', when.isoformat(timespec="seconds"), shown)


@register.filter
def zoned(when: datetime, form: str = "H:i") -> SafeString:
    """Writes a time as `moment` does, followed by "UTC" or "your time"."""
    return format_html("{} {}", moment(when, form), "UTC" if zone_name() == "UTC" else "your time")


@register.simple_tag
def hours() -> list[time]:
    return [time(hour) for hour in range(24)]
