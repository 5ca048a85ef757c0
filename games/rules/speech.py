"""How English from the rules reaches a reader in another language, without importing Django.

The site installs its translator as it starts. Until then, everything stays in English.
"""

from collections.abc import Callable
from datetime import date

PHRASES: set[str] = set()  # for the catalogues


class _Translator:
    text: Callable[[str], str] = str
    day: Callable[[date], str] = staticmethod(lambda day: f"{day.day} {day:%B %Y}")


def install(text: Callable[[str], str], day: Callable[[date], str]) -> None:
    _Translator.text, _Translator.day = text, day


def phrase(english: str) -> str:
    """Lists a constant for translation, and returns it unchanged. `said` translates it later."""
    PHRASES.add(english)
    return english


def said(english: str) -> str:
    return _Translator.text(english) if english else ""


def said_day(day: date) -> str:
    return _Translator.day(day)
