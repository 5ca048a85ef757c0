"""Small things that many pages draw or spell the same way."""

from datetime import timedelta
from math import ceil

from django import template
from django.utils.safestring import SafeString

from games.policies.counting import is_first_attempt
from games.presenters.places import rank_in_full
from games.presenters.words import cost, listed
from games.rules import MODES, Dice, Hold, Mode

register = template.Library()
register.filter(cost)
register.filter(rank_in_full)
register.filter(is_first_attempt)


@register.simple_tag
def hand(dice: Dice, kept: Hold = ()) -> SafeString:
    """Draws a hand as small dice, with the kept ones marked."""
    label = listed(dice) + (f", holding {listed(dice[die] for die in kept)}" if kept else "")
    faces = "".join(
        f'<span class="die{" kept" * (die in kept)}" data-face="{face:d}"></span>'
        for die, face in enumerate(dice)
    )
    # Whole numbers need no escaping, and a game's last reply draws some forty hands.
    return SafeString(f'<span class="hand" role="img" aria-label="{label}">{faces}</span>')


@register.simple_tag
def all_modes() -> list[Mode]:
    return list(MODES.values())


@register.filter
def signed(number: float, places: int = 0) -> str:
    return f"{number:+z.{places}f}".replace("-", "\N{MINUS SIGN}")


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def or_dash(value: object) -> object:
    return "\N{EM DASH}" if value in (None, "") else value


@register.filter
def whole_seconds(seconds: float) -> int:
    return ceil(seconds)


@register.filter
def hours_and_minutes(span: timedelta) -> str:
    hours, minutes = divmod(ceil(span.total_seconds() / 60), 60)
    return f"{hours}h {minutes:02}m"


@register.filter
def minutes_and_seconds(span: timedelta) -> str:
    minutes, seconds = divmod(round(span.total_seconds()), 60)
    return f"{minutes}:{seconds:02}"
