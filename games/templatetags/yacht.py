"""Filters and small tags for numbers, times, dice and modes."""

from datetime import date, datetime, time, timedelta
from html import escape
from math import ceil

from django import template
from django.conf import settings
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.core.counting import is_first_attempt
from games.lib.formatting import dated, listed, percentage, thousands
from games.rules import MODES, Dice, Hold, Mode
from games.rules.modes import as_shown
from games.rules.periods import Period, Span
from games.web.words import cost

register = template.Library()
register.filter(as_shown)
register.filter(cost)
register.filter(thousands)
register.filter("percent", percentage)
register.filter(is_first_attempt)


@register.simple_tag
def hand(dice: Dice, kept: Hold = ()) -> SafeString:
    """Draws a hand as small dice, with the kept ones marked."""
    label = listed(dice)
    if kept:
        held = listed(dice[die] for die in kept)
        label = escape(_("%(dice)s, holding %(held)s") % {"dice": label, "held": held})
    faces = "".join(
        f'<span class="die{" kept" * (die in kept)}" data-face="{face:d}"></span>'
        for die, face in enumerate(dice)
    )
    # Whole numbers need no escaping, and a game's last reply draws some forty hands.
    return SafeString(f'<span class="hand" role="img" aria-label="{label}">{faces}</span>')


@register.simple_tag
def all_modes() -> list[Mode]:
    return list(MODES.values())


@register.simple_tag
def offered_languages() -> list[tuple[str, str]]:
    """Lists each language under its own name, which Django's tag would translate."""
    return list(settings.LANGUAGES)


@register.filter
def signed(number: float, places: int = 0) -> str:
    sign = "\N{MINUS SIGN}" if round(number, places) < 0 else "+"
    return sign + number_format(f"{abs(number):.{places}f}")


@register.filter
def or_dash(value: object) -> object:
    return "\N{EM DASH}" if value in (None, "") else value


@register.filter
def whole_seconds(seconds: float) -> int:
    return ceil(seconds)


@register.filter
def hours_and_minutes(span: timedelta) -> str:
    hours, minutes = divmod(ceil(span.total_seconds() / 60), 60)
    return _time_left() % {"hours": hours, "minutes": f"{minutes:02}"}


@register.filter
def countdown(left: timedelta) -> SafeString:
    """Writes the time left, for site.js to keep up to date."""
    return format_html(
        '<b data-countdown="{}" data-form="{}">{}</b>',
        round(left.total_seconds()),
        _time_left(),
        hours_and_minutes(left),
    )


def _time_left() -> str:
    return _("%(hours)sh %(minutes)sm")


@register.filter
def minutes_and_seconds(span: timedelta) -> str:
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    return f"{minutes}:{seconds:02}"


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


@register.filter
def period(day: date, span: str) -> str:
    """The key of the week or month that the day is in."""
    return Period.containing(day, Span(span)).key
