"""Lookups for `search_fields`, which ignore letter case, and accents that were not typed.

Django's own ignore case only in ASCII on SQLite.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from django.db.models import CharField, TextField
from django.db.models.lookups import IRegex

from games.lib.names import folded

_LATIN = re.compile("LATIN (?:SMALL|CAPITAL) LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")


class HasName(IRegex):
    """Searches a folded username, folding what was typed in the same way."""

    def get_prep_lookup(self) -> str:
        return "".join(map(_any_form, folded(self.rhs)))


class Mentions(IRegex):
    """Searches text that is stored as it was written."""

    def get_prep_lookup(self) -> str:
        return "".join(map(_any_form, unicodedata.normalize("NFC", self.rhs)))


def _any_form(character: str) -> str:
    # Spelled out, since PostgreSQL knows only the letters of its locale.
    if not character.isascii():
        return f"(?:{character}|{character.lower()}|{character.upper()})"
    if character.isalpha():  # a folded İ keeps its dot as a character of its own
        return f"[{_with_accents()[character.upper()]}]\N{COMBINING DOT ABOVE}?"
    return re.escape(character)


@cache
def _with_accents() -> dict[str, str]:
    """Every form of each letter from A to Z."""
    forms: dict[str, str] = defaultdict(str)
    for character in map(chr, range(0x1F00)):
        if letter := _LATIN.fullmatch(unicodedata.name(character, "")):
            forms[letter[1]] += character
    return forms


TextField.register_lookup(HasName, "has_name")
CharField.register_lookup(Mentions, "mentions")
