"""Reads, checks and writes one language's catalogue."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message, mofile, pofile
from django.utils.translation import to_locale

FOLDER = Path(__file__).parent.parent / "locale"

_HEADER = """\
# This translation was made by a model, and no native speaker has read it.
# To correct it, edit a msgstr and run `yacht translations`. docs/languages.md has the glossary,
# and says how to add a language."""
_PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[sd]|\{\w+\}")
# Templates trust a translation as markup, and the others would be read as placeholders.
_UNSAFE = re.compile(r"""[<>"&$%{}]""")


def path_of(language: str, suffix: str = "po") -> Path:
    return FOLDER / to_locale(language) / "LC_MESSAGES" / f"django.{suffix}"


def read(language: str) -> Catalog:
    """Returns the language's catalogue, or an empty one if it has none yet."""
    if not (path := path_of(language)).exists():
        return Catalog(
            to_locale(language),
            header_comment=_HEADER,
            project="Yacht Dice",
            version="1",
            msgid_bugs_address="",
            last_translator="",
            language_team="",
            fuzzy=False,
        )
    with path.open("rb") as file:
        return pofile.read_po(file, to_locale(language))


def update(language: str, messages: Catalog) -> None:
    """Adds new messages to the catalogue, drops those that have gone, and compiles it."""
    catalogue = read(language)
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    path_of(language).parent.mkdir(parents=True, exist_ok=True)
    with path_of(language).open("wb") as file:
        pofile.write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    path_of(language, "mo").write_bytes(compiled(read(language)))


def compiled(catalogue: Catalog) -> bytes:
    """Compiles the sound translations. Any other message then shows in English."""
    sound, file = Catalog(catalogue.locale, fuzzy=False), BytesIO()
    sound.mime_headers = catalogue.mime_headers
    for message in catalogue:
        if message.id and not fault_in(message):
            sound.add(message.id, message.string, context=message.context)
    mofile.write_mo(file, sound)
    return file.getvalue()


def faults(language: str, messages: Catalog) -> Iterator[str]:
    catalogue, binary = read(language), path_of(language, "mo")
    for wanted in messages:
        message = catalogue.get(_forms(wanted.id)[0], wanted.context)
        is_there = message and _forms(message.id) == _forms(wanted.id)
        if wanted.id and (fault := fault_in(message) if message and is_there else "is missing"):
            yield f"{language}: {_forms(wanted.id)[0]!r} {fault}."
    if not binary.exists() or _texts(binary.read_bytes()) != _texts(compiled(catalogue)):
        yield f"{language}: {binary.name} is out of date."


def fault_in(message: Message) -> str:
    given, english = _forms(message.string), _forms(message.id)
    wanted = [set(_PLACEHOLDER.findall(each)) for each in english[-len(given) :]]
    if not all(given):
        return "is not translated"
    if message.fuzzy:
        return "is marked fuzzy"
    # Where English leaves the number out of its singular, a translation's singular may too.
    first, *others = (set(_PLACEHOLDER.findall(each)) for each in given)
    if first not in wanted or any(each != wanted[-1] for each in others):
        return "has other placeholders"
    if unsafe := _UNSAFE.search(_PLACEHOLDER.sub("", " ".join(given))):
        return f"holds a {unsafe[0]}, which a translation may not"
    return ""


def _forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def _texts(binary: bytes) -> Sequence[object]:
    """A compiled catalogue's messages, without the header, which names Babel's version."""
    return [(each.context, each.id, each.string) for each in mofile.read_mo(BytesIO(binary))][1:]
