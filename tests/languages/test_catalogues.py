"""What `make lint` refuses in a catalogue, and what a reader then gets."""

from gettext import GNUTranslations
from io import BytesIO

import pytest
from babel.messages import Catalog, Message, pofile

from games.catalogues import files

ENGLISH = "%(name)s scored {points}."


@pytest.fixture
def messages(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FOLDER", tmp_path)
    wanted = Catalog()
    wanted.add(ENGLISH)
    files.update("de", wanted)
    return wanted


def translate(text, flags=()):
    catalogue = files.read("de")
    catalogue[ENGLISH].string = text
    catalogue[ENGLISH].flags.update(flags)
    with files.path_of("de").open("wb") as file:
        pofile.write_po(file, catalogue)


def shown():
    return GNUTranslations(BytesIO(files.path_of("de", "mo").read_bytes())).gettext(ENGLISH)


@pytest.mark.parametrize(
    ("text", "flags", "fault"),
    [
        ("", (), "is not translated"),
        ("%(name)s: {points}", ["fuzzy"], "is marked fuzzy"),
        ("%(Name)s: {points}", (), "has other placeholders"),
        ("%(name)s", (), "has other placeholders"),
        ("<b>%(name)s</b>: {points}", (), "holds a <"),
        ('%(name)s" onclick="{points}', (), 'holds a "'),
        ("%(name)s: {points} {points.real}", (), "holds a {"),
    ],
)
def test_an_unsound_translation_is_named_and_never_shown(messages, text, flags, fault):
    translate(text, flags)
    files.update("de", messages)
    [found] = files.faults("de", messages)
    assert (fault in found, shown()) == (True, ENGLISH)


def test_a_correction_must_be_compiled_and_a_new_message_added(messages):
    translate("{points} für %(name)s.")
    assert list(files.faults("de", messages)) == ["de: django.mo is out of date."]
    files.update("de", messages)
    assert (list(files.faults("de", messages)), shown()) == ([], "{points} für %(name)s.")
    messages.add("New")
    assert list(files.faults("de", messages)) == ["de: 'New' is missing."]
    assert "made by a model" in files.path_of("de").read_text()


@pytest.mark.parametrize(
    ("forms", "is_sound"),
    [(("Spiel", "%(n)s Spiele"), True), (("Spiel", "Spiele"), False), (("게임",), False)],
)
def test_only_a_singular_may_leave_its_number_out(forms, is_sound):
    assert (files.fault_in(Message(("a game", "%(n)s games"), forms)) == "") is is_sound
