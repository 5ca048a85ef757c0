"""Sentences stay grammatical, whatever fills them."""

import re

import pytest
from django.template.loader import render_to_string
from django.utils.translation import ngettext, override

from games.catalogues import files
from games.daily.places import OwnPlace
from games.lib.formatting import in_a_list
from games.rules import CARDS
from games.web.words import category_names
from tests.factories import finished
from tests.pages import text


@pytest.mark.parametrize(
    ("language", "tile", "line"),
    [
        ("en", "Joint 2nd of 9", "231 points, joint 2nd of 9"),
        ("de", "2 von 9 (geteilt)", "231 Punkte, Platz 2 von 9 (geteilt)"),
        ("es", "2.º de 9 (empate)", "231 puntos, empate en el 2.º puesto de 9"),
        ("pt-br", "2º de 9 (empate)", "231 pontos, empate em 2º lugar entre 9"),
        ("ko", "9명 중 공동 2위", "231점, 9명 중 공동 2위"),
    ],
)
def test_a_tied_place_is_worded_as_a_whole(language, tile, line):
    place = OwnPlace(2, 9, is_held=True, is_tied=True)
    with override(language):
        assert (str(place), place.with_score(231)) == (tile, line)


@pytest.mark.parametrize(
    ("language", "before_a_value"),
    [
        ("es", r"\b(las? %\(time\)|(el|al|del|un) %\((ours|theirs|share)\))"),
        ("pt-br", r"\b([aà]s?|das?) %\(time\)"),
    ],
)
def test_no_article_stands_before_a_time_of_day_or_a_percentage(language, before_a_value):
    texts = [str(message.string) for message in files.read(language)]
    assert [each for each in texts if re.search(before_a_value, each, re.IGNORECASE)] == []


@pytest.mark.parametrize(
    ("language", "names", "written"),
    [
        ("es", "Ana Iván", "Ana e Iván"),
        ("es", "Ana Luz hilda", "Ana, Luz e hilda"),
        ("es", "Ana Íñigo", "Ana e Íñigo"),
        ("es", "Ana hielo", "Ana y hielo"),
        ("es", "Iván Yolanda", "Iván y Yolanda"),
        ("es", "Iván", "Iván"),
        ("de", "Ana Iván", "Ana und Iván"),
        ("ko", "민수 지아", "민수, 지아"),
    ],
)
def test_a_list_is_joined_by_the_rules_of_its_language(language, names, written):
    with override(language):
        assert in_a_list(names.split()) == written


def test_zero_takes_the_plural_in_portuguese():
    with override("pt-br"):
        written = [
            ngettext("%(score)d point", "%(score)d points", n) % {"score": n} for n in range(3)
        ]
    assert written == ["0 pontos", "1 ponto", "2 pontos"]


def test_only_the_card_shortens_a_category():
    card = CARDS["classic"]
    category = card.category("small_straight")
    with override("pt-br"):
        assert "Seq. menor" in render_to_string("play/pieces/label.html", {"category": category})
        assert category_names(card)[category] == "Sequência menor"


@pytest.mark.parametrize(
    ("language", "path", "words"),
    [
        ("de", "/daily/?board=best", "Dein Tagesrekord"),
        ("es", "/daily/?board=best", "Tu mejor intento"),
        ("es", "/stats/?mode=daily", "Abandonadas 0"),
        ("ko", "/stats/?mode=daily", "포기한 게임 0"),
    ],
)
def test_a_short_message_is_translated_in_the_sense_of_its_page(ann, as_ann, language, path, words):
    finished(ann, "daily")
    assert words in text(as_ann.get(path, headers={"Accept-Language": language}))
