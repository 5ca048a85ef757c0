"""Collects every message that a player can read."""

import re
from ast import literal_eval
from collections.abc import Iterator
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import templatize

from games.catalogues.notes import FROM_LIBRARIES, NOTES
from games.core.disclosure import DiceHidden, SeedHidden
from games.review.queries import NoAnalysis
from games.rules import CARDS, MODE_NAMES, MODES, Refusal, seated
from games.rules.modes import FEWEST_SEATS, MOST_SEATS, stand_in
from games.rules.translation import TRANSLATABLE
from games.solver.habits import HABITS
from games.solver.review import NoReview
from games.solver.skill import LEVELS
from games.solver.trophies import TROPHIES
from games.stats.queries import GROUPS

_NOTE = "Translators:"
_KEYWORDS = {
    **DEFAULT_KEYWORDS,
    **dict.fromkeys(("gettext_lazy", "gettext_noop")),
    "pgettext_lazy": DEFAULT_KEYWORDS["pgettext"],
}
# Django turns a template into calls like these, among filler that no Python parser would take.
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_CALL = re.compile(rf"\b(_|n?p?gettext)\(((?:{_STRING}(?:, )?)+)")


class _Found(NamedTuple):
    text: str | tuple[str, ...]  # with its plural, if it has one
    place: str = ""
    note: str = ""
    context: str | None = None


def all_messages() -> Catalog:
    catalogue = Catalog()
    for text, place, note, context in (*_in_tables(), *_in_files(), *_in_constants()):
        notes, places = [note] if note else [], [(place, 0)] if place else []
        catalogue.add(text, locations=places, auto_comments=notes, context=context)
    for text, note in NOTES.items():
        catalogue[text].auto_comments.append(note)
    return catalogue


def _in_files() -> Iterator[_Found]:
    for pattern in ("config/**/*.py", "games/**/*.py", "templates/**/*.*"):
        for file in sorted(settings.BASE_DIR.glob(pattern)):
            place = file.relative_to(settings.BASE_DIR).as_posix()
            read = _in_python if file.suffix == ".py" else _in_template
            yield from (each._replace(place=place) for each in read(file))


def _in_python(file: Path) -> Iterator[_Found]:
    found = extract_from_file("python", file, _KEYWORDS, [_NOTE], strip_comment_tags=True)
    for _line, text, notes, context in found:
        yield _Found(text, note=" ".join(notes), context=context)


def _in_template(file: Path) -> Iterator[_Found]:
    """Yields a template's messages. Their notes are in `notes`."""
    for function, arguments in _CALL.findall(templatize(file.read_text("utf-8"))):
        texts = [literal_eval(each) for each in re.findall(_STRING, arguments)]
        context = texts.pop(0) if "p" in function else None
        yield _Found(tuple(texts) if texts[1:] else texts[0], context=context)


def _in_constants() -> Iterator[_Found]:
    """Loads the whole site, then yields what `translatable` has listed and what refusals say."""
    import_module(settings.ROOT_URLCONF)
    for path in (*settings.MIDDLEWARE, settings.ACCOUNT_ADAPTER):
        import_string(path)
    yield from map(_Found, sorted(TRANSLATABLE))
    for text in sorted({text for kind in _kinds_of(Refusal) for text in _sentences_of(kind)}):
        if " " in text:  # one that only passes on another sentence has no words
            yield _Found(text, note="A refusal.")
    for borrowed in FROM_LIBRARIES:
        yield _Found(borrowed, note="From Django or allauth, here for the site's tone.")


def _kinds_of(refusal: type[Refusal]) -> Iterator[type[Refusal]]:
    for kind in refusal.__subclasses__():
        if kind.__module__.startswith("games."):
            yield from (kind, *_kinds_of(kind))


def _sentences_of(refusal: type[Refusal]) -> Iterator[str]:
    for words in product(*refusal.wordings.values()):
        yield refusal.worded(dict(zip(refusal.wordings, words, strict=True)))


def _in_tables() -> Iterator[_Found]:
    """Yields the English in the tables of the rules and the solver, with what each text is."""
    cards, modes = CARDS.values(), MODES.values()
    categories = [category for card in cards for category in card.categories]
    parties = [seated(card, n) for card in cards for n in range(FEWEST_SEATS, MOST_SEATS + 1)]
    entries = [mode.as_challenge for mode in modes if mode.takes_challenges]
    tables = {
        "A scorecard.": [text for card in cards for text in (card.name, card.title)],
        "A category, in full, as a sentence names it.": [each.name for each in categories],
        "A category's rule.": [each.rule for each in categories],
        "A rule, in some 16 letters.": [each.short_rule for each in categories if not each.pattern],
        "A mode.": [*MODE_NAMES.values(), *(each.name for each in (*parties, *entries))],
        "A mode, in a phone's header.": [each.short_name for each in (*modes, *entries)],
        "Under a mode's name.": [each.tagline for each in modes],
        "A group of games, on Stats.": [each.name for each in GROUPS.values()],
        "A seat that was given no name.": list(map(stand_in, range(MOST_SEATS))),
        "A habit that costs points.": [each.name for each in HABITS.values()],
        "The coach's advice on a habit.": [each.advice for each in HABITS.values()],
        "A level of skill, named after a ship's crew.": [each.name for each in LEVELS],
        "A trophy.": [each.name for each in TROPHIES],
        "How to earn a trophy.": [each.rule for each in TROPHIES],
        "Why something is not shown.": [*NoAnalysis, *NoReview, *DiceHidden, *SeedHidden],
    }
    for note, texts in tables.items():
        yield from (_Found(str(text), note=note) for text in texts if text)
    yield from (_Found(card.name, context="a choice of scorecard") for card in cards)
    for each in categories:
        yield _Found(each.name, note="Some 14 letters fit.", context="in the card’s narrow column")
