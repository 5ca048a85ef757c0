"""How English from the rules reaches a reader in another language, without importing Django.

The site installs its translator as it starts. Until then, everything stays in English.
"""

from collections.abc import Callable
from datetime import date
from typing import Self

TRANSLATABLE: set[str] = set()  # for the catalogues


class _Translator:
    text: Callable[[str], str] = str
    day: Callable[[date], str] = staticmethod(lambda day: f"{day.day} {day:%B %Y}")


def install(text: Callable[[str], str], day: Callable[[date], str]) -> None:
    _Translator.text, _Translator.day = text, day


def translatable(english: str) -> str:
    """Lists a constant for the catalogues, and returns it unchanged, for `translated` to take."""
    TRANSLATABLE.add(english)
    return english


def translated(english: str) -> str:
    return _Translator.text(english) if english else ""


def translated_day(day: date) -> str:
    return _Translator.day(day)


class StandIn(str):
    """A name that the site gives someone, translated. Their mark follows from its English."""

    english: str

    def __new__(cls, english: str) -> Self:
        name = super().__new__(cls, translated(english))
        name.english = english
        return name
