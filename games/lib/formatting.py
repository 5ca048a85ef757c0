"""Dates, numbers, ordinals and lists, as the reader's language writes them."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache, lru_cache, wraps
from typing import TypeVar, overload

from babel import Locale, dates, lists, numbers
from django.utils.formats import date_format, number_format
from django.utils.text import capfirst
from django.utils.translation import get_language, pgettext, to_locale
from django.utils.translation import gettext as _

_Key = TypeVar("_Key", bound=Hashable)
_Text = TypeVar("_Text")

# Django's letters say which parts of a date to show, and each language orders them.
_SKELETONS = {
    "j M": "MMMd",
    "j F": "MMMMd",
    "j M Y": "yMMMd",
    "j F Y": "yMMMMd",
    "M": "MMM",
    "M Y": "yMMM",
    "F Y": "yMMMM",
    "D": "E",
}
# Spanish "y" becomes "e" before the vowel i, which "hielo" does not start with.
_STARTS_WITH_I = re.compile(r"\W*(?!hi[aeouáéóú])h?[ií]", re.IGNORECASE)


def remembered_by_language(write: Callable[[_Key], _Text]) -> Callable[[_Key], _Text]:
    """Remembers what a function writes in each language, for text that a page repeats."""

    @lru_cache(maxsize=4096)
    def written(key: _Key, language: str | None) -> _Text:
        return write(key)

    @wraps(write)
    def in_this_language(key: _Key) -> _Text:
        return written(key, get_language())

    return in_this_language


def locale() -> Locale:
    return _locale_of(get_language() or "en")


@cache
def _locale_of(language: str) -> Locale:
    return Locale.parse("en_GB" if language == "en" else to_locale(language))


def dated(when: date, form: str) -> str:
    """Writes a date, given a form such as "j M", or "j M, H:i" with a time of day."""
    day_form, comma, clock_form = form.partition(", ")
    if day_form not in _SKELETONS:
        return date_format(when, form)
    day = _pattern(_SKELETONS[day_form], locale()).apply(when, locale())
    day = capfirst(day) if form == "F Y" else day  # a month by itself is a heading
    if not comma:
        return day
    parts = {"day": day, "clock": date_format(when, clock_form)}
    return pgettext("a date and a time of day", "%(day)s, %(clock)s") % parts


@cache
def _pattern(skeleton: str, of: Locale) -> dates.DateTimePattern:
    """Finds the language's pattern. One for long months is often listed only for short ones."""
    if skeleton in of.datetime_skeletons:
        return dates.parse_pattern(of.datetime_skeletons[skeleton])
    short = of.datetime_skeletons[skeleton.replace("MMMM", "MMM")].pattern
    return dates.parse_pattern(short.replace("MMM", "MMMM"))


def days_between(first: date, last: date) -> str:
    return dates.format_interval(first, last, "MMMd", locale=locale())


def in_a_list(words: Sequence[str]) -> str:
    """Joins words as a sentence lists them, as in "Ann, Bob and Cy"."""
    if locale().language == "ko":
        return ", ".join(words)  # Babel's 및 belongs in official papers
    if locale().language == "es" and words[1:] and _STARTS_WITH_I.match(words[-1]):
        return f"{', '.join(words[:-1])} e {words[-1]}"
    return lists.format_list(words, locale=locale())


def nth(rank: int) -> str:
    """Writes a place in a ranking."""
    match locale().ordinal_form(rank):
        case "one":
            form = pgettext("a place in a ranking, like 1st", "%(rank)dst")
        case "two":
            form = pgettext("a place in a ranking, like 2nd", "%(rank)dnd")
        case "few":
            form = pgettext("a place in a ranking, like 3rd", "%(rank)drd")
        case _:
            form = pgettext("a place in a ranking, like 4th", "%(rank)dth")
    return form % {"rank": rank}


def percentage(share: float) -> str:
    return _percentage(round(100 * share))


@remembered_by_language
def _percentage(whole: int) -> str:
    return numbers.format_percent(whole / 100, locale=locale())


def listed(faces: Iterable[int]) -> str:
    return ", ".join(map(str, faces))


def tenths(number: float) -> str:
    """Writes a number to one decimal place, with the reader's decimal mark."""
    return _with_decimal_mark(f"{number:z.1f}")


@remembered_by_language
def _with_decimal_mark(number: str) -> str:
    return number_format(number)


def thousands(number: int) -> str:
    return number_format(number, force_grouping=True)


def how_often(chance: float) -> str:
    """Writes a chance as a percentage.

    Only what is certain reads 100%, and only what is impossible 0%.
    """
    if 0 < chance < 0.005:
        return _under(0.01)
    if 0.995 <= chance < 1 - 1e-9:
        return _("over %(share)s") % {"share": percentage(0.99)}
    return percentage(chance)


@remembered_by_language
def _under(share: float) -> str:
    return _("under %(share)s") % {"share": percentage(share)}


@overload
def instant(moment: datetime) -> str: ...
@overload
def instant(moment: datetime | None) -> str | None: ...
def instant(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
