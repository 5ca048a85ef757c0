"""Lookups for `search_fields`. Django's own ignore letter case only in ASCII on SQLite."""

import re
import unicodedata

from django.db.models import CharField, TextField
from django.db.models.lookups import Contains, IRegex

from games.models.player import fold


class HasName(Contains):
    """Searches a folded username, folding what was typed in the same way."""

    def get_prep_lookup(self) -> str:
        return fold(self.rhs)


class Mentions(IRegex):
    """Searches text that is stored as it was written, in any letter case."""

    def get_prep_lookup(self) -> str:
        return "".join(map(_either_case, unicodedata.normalize("NFC", self.rhs)))


def _either_case(character: str) -> str:
    # Spelled out, since PostgreSQL knows only the letters of its locale.
    if character.isascii():
        return re.escape(character)
    return f"(?:{character}|{character.lower()}|{character.upper()})"


TextField.register_lookup(HasName, "has_name")
CharField.register_lookup(Mentions, "mentions")
