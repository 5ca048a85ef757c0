"""Decides what may be a name, when two are the same, and when one passes for another or staff."""

import json
import unicodedata
from functools import cache
from hashlib import sha256
from pathlib import Path

import regex
from confusable_homoglyphs.utils import path
from django.utils.translation import gettext as _

MAX_LENGTH = 30

# Keyboards that hide the apostrophe get an accent typed in its place.
_ACCENTS = str.maketrans("`\N{ACUTE ACCENT}", "''")
_QUOTES = str.maketrans("\u2018\u2019\u201b\u2032", "'" * 4)
# Unicode counts these as letters, so two stored names may differ by nothing else.
_LETTER_QUOTES = str.maketrans("\u02b9\u02bb\u02bc\u02bd\ua78c", "'" * 5)

_UNSEEN = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]")
# Marks are the vowels of many scripts, and Persian and Sinhala are spelt with the two joiners.
_FOREIGN = regex.compile(r"(?V1)[^\p{L}\p{M}\p{N}[\p{P}--\p{ASCII}]\u200c\u200d .,&()@+_'\-]")
_ACCENT_MARKS = regex.compile(r"\p{Block=Combining_Diacritical_Marks}")
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")

_SITE = "Yacht Dice"
_STAFF = (  # in the site's languages
    *("admin", "administrator", "moderator", "staff", "support", "administratorin", "moderatorin"),
    *("administrador", "administradora", "moderador", "moderadora", "관리자", "운영자"),
)


def tidy(name: str) -> str:
    """Returns the name as it is stored and shown: normalised, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", name.translate(_ACCENTS)).split())


def fault_in(name: str) -> str | None:
    """Why a tidy name cannot be given to an account. Stored names are never checked again."""
    if len(name) > MAX_LENGTH:
        return _("A username can have at most %(most)d characters.") % {"most": MAX_LENGTH}
    if foreign := _FOREIGN.search(name):
        shown = f"“{foreign[0]}”" if foreign[0].isprintable() else f"U+{ord(foreign[0]):04X}"
        sentence = _("A username can’t contain %(sign)s. Use letters, numbers, spaces and %(more)s")
        return sentence % {"sign": shown, "more": "' - . , & ( ) _ @ +"}
    if not _LETTER_OR_DIGIT.search(_UNSEEN.sub("", name)):
        return _("A username needs a letter or a number.")
    return None


def folded(name: str) -> str:
    """Returns the name in small letters, for sorting and searching. SQLite folds only ASCII."""
    return tidy(name).casefold().translate(_QUOTES)


def spelling(name: str) -> str:
    """Returns one form for all the ways to type a name: any case, spacing and apostrophe."""
    bare = _UNSEEN.sub("", folded(name).translate(_LETTER_QUOTES))
    return unicodedata.normalize("NFC", bare)


def loose_spelling(name: str) -> str:
    """Returns the spelling with every kind of i made one. Turkish pairs I with ı, and İ with i."""
    return spelling(name).replace("i\N{COMBINING DOT ABOVE}", "i").replace("ı", "i")


def searchable(name: str) -> str:
    """Returns the loose spelling without accents, so that "zoe" finds Zoë."""
    return _ACCENT_MARKS.sub("", unicodedata.normalize("NFD", loose_spelling(name)))


def skeletons(name: str) -> tuple[str, str]:
    """Returns the name's two skeletons: in small letters, and as written.

    Names that share one pass for each other. Both are needed: a Cyrillic capital Ve passes for
    a B, but its small letter does not pass for a b.
    """
    return _skeleton(loose_spelling(name)), _skeleton(spelling(_skeleton(tidy(name))))


def digests(name: str) -> tuple[str, str, str]:
    """Returns hashes of the name's spelling and skeletons, to know it by without keeping it."""
    forms = (loose_spelling(name), *skeletons(name))
    spelt, look, written = (sha256(form.encode(errors="replace")).hexdigest() for form in forms)
    return spelt, look, written


def passes_for(name: str, other: str) -> bool:
    return not set(skeletons(name)).isdisjoint(skeletons(other))


def is_reserved(name: str) -> bool:
    """Whether the whole name passes for the site or its staff. "Badminton" does not."""
    return not _reserved().isdisjoint(_outlines(name))


@cache
def _reserved() -> set[str]:
    in_full = (f"{site} {role}" for site in (_SITE, "Yacht", "Site") for role in _STAFF)
    reserved = (_SITE, f"{_SITE} team", *_STAFF, *in_full)
    return {outline for name in reserved for outline in _outlines(name)}


def _outlines(name: str) -> list[str]:
    """Returns the skeletons without accents or punctuation, and with i and l made one."""
    return ["".join(_LETTER_OR_DIGIT.findall(each)).replace("i", "l") for each in skeletons(name)]


def _skeleton(text: str) -> str:
    """Replaces each character with the one that it looks like: the "skeleton" of UTS 39."""
    shape = unicodedata.normalize("NFD", text).translate(_prototypes())
    return unicodedata.normalize("NFD", shape)


@cache
def _prototypes() -> dict[int, str]:
    """Maps each character to the one that stands for all its lookalikes.

    The library lists each pair both ways, and puts right-to-left marks around some.
    """
    # Dropping each character's long name as it is read saves every worker some megabytes.
    listed = json.loads(
        Path(path("confusables.json")).read_bytes(),
        object_hook=lambda found: found["c"] if found.keys() == {"c", "n"} else found,
    )
    alike = {
        key.strip("\u200e"): [each.strip("\u200e") for each in entries]
        for key, entries in listed.items()
    }
    # Only a prototype has several lookalikes. Of a lone pair either will do, so take the first.
    return {
        ord(key): others[0]
        for key, others in alike.items()
        if len(key) == len(others) == 1
        and (len(others[0]) > 1 or len(alike[others[0]]) > 1 or others[0] < key)
    }
