"""Which language a visitor gets, and what stays the same whichever it is."""

from datetime import date

import pytest
from django.test import Client
from django.utils import translation

from games.clubs import services as clubs
from games.lib.formatting import dated, in_a_list, nth, percentage
from games.models import Game, Identity
from games.rules import Refusal
from games.rules.errors import NoSuchDaily, NotInThisMode
from tests.factories import start
from tests.languages.tour import Page
from tests.pages import HTMX, text, url
from tests.site import Site

GERMAN = {"Accept-Language": "de"}


def language_of(reply):
    return next(
        each for each in ("en", "de", "es", "pt-br", "ko") if f'<html lang="{each}"' in reply.text
    )


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("de-CH", "de"),
        ("fr-CH, fr;q=0.9, en;q=0.7, ko;q=0.8", "ko"),
        ("PT-pt", "pt-br"),
        ("en-GB,de;q=0.9", "en"),
        *((bad, "es") for bad in ("", "fr", "*", "de;q=0", "de;q=x", ";;,=", "../de", "de," * 999)),
    ],
    ids=lambda each: each[:20],
)
def test_the_browser_chooses_and_then_the_host(db, client, settings, header, language):
    settings.DEFAULT_LANGUAGE = "es"
    assert language_of(client.get("/rules/", headers={"Accept-Language": header})) == language


@pytest.mark.parametrize("bad", ["xx", "", "de" * 999, "../de", "de\0"], ids=range(5))
def test_the_switch_is_remembered_and_a_bad_choice_gives_the_default(ann, as_ann, bad):
    page = url(start(ann, roll=True))
    as_ann.post(f"{page}hold/", {"step": 1, "hold": 3})
    reply = as_ann.post("/language/", {"language": " KO ", "next": page}, follow=True)
    assert (reply.redirect_chain, language_of(reply)) == ([(page, 302)], "ko")
    assert [die.held for die in reply.context["dice"]] == [False, False, False, True, False]
    assert language_of(as_ann.get(page, headers=GERMAN)) == "ko"
    fields = {"language": bad, "next": "https://elsewhere.test/"}
    reply = as_ann.post("/language/", fields, follow=True)
    assert (reply.redirect_chain, language_of(reply)) == ([("/", 302)], "en")
    as_ann.cookies["yacht_language"] = bad
    assert language_of(as_ann.get(page)) == "en"


def test_a_bad_default_stops_the_start_with_the_list(tmp_path):
    said = Site(tmp_path, YACHT_LANGUAGE="fr").run("serve", check=False).stderr
    assert said == "YACHT_LANGUAGE must be one of en, de, es, pt-br, ko, not 'fr'.\n"


def test_two_visitors_take_turns_on_one_worker_and_see_no_word_of_each_others(db):
    """They play the same dice, so each piece that one is drawn, the other then needs."""
    visitors = {each: Client(headers={"Accept-Language": each}) for each in ("de", "ko", "en")}
    games = {each: one.post("/games/", {"mode": "daily"}).url for each, one in visitors.items()}
    seen = {each: set() for each in visitors}
    for step, route in enumerate(("roll/", "roll/", "score/", "roll/", "bank/")):
        for language, visitor in visitors.items():
            fields = {"step": step, "category": "ones", "confirm": 1}
            words = Page(visitor.post(games[language] + route, fields, headers=HTMX).text).words
            seen[language] |= {each for each in words if any(map(str.isalpha, each))}
    assert seen["de"] & seen["ko"] == seen["en"] & seen["ko"] <= {"R"}
    assert ("Einser" in seen["de"], "에이스" in seen["ko"], "Ones" in seen["en"]) == (True,) * 3


def test_a_seat_with_no_name_is_stored_in_english_and_shown_in_the_readers_language(as_ann):
    game = as_ann.post("/games/", {"mode": "two_player", "roll": 1}, headers=GERMAN).url
    assert Game.objects.get().names == ["Player 1", "Player 2"]
    assert "Spieler 2" in text(as_ann.get(game, headers=GERMAN))
    assert "Player 2" in text(as_ann.get(game))


def test_a_name_stays_text_in_a_translated_sentence(ann, client):
    club, _ = clubs.make(Identity(ann.pk), "<b>%(club)s{0}")
    page = client.get(club.invite_path, headers=GERMAN).text
    assert ("&lt;b&gt;%(club)s{0}" in page, "<b>%" in page) == (True, False)


def test_the_admin_stays_in_english_and_a_cached_manifest_goes_by_language(admin_client):
    assert "Sign out" in admin_client.get("/admin/", headers=GERMAN).text
    manifest = admin_client.get("/manifest.webmanifest", headers=GERMAN)
    assert (manifest.json()["lang"], "Accept-Language" in manifest["Vary"]) == ("de", True)


def test_a_refusal_is_one_whole_message_with_its_date_in_that_language():
    class Unlisted(Refusal):
        sentence = "No catalogue has {this}."

    with translation.override("de"):
        assert "1. März 2026" in str(NoSuchDaily(first=date(2026, 3, 1)))
        assert "bank" not in str(NotInThisMode(action="bank", mode="Klassisch"))
        assert str(Unlisted(this="this")) == "No catalogue has this."


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", "25 December 2026|22nd|A, B and C|50%"),
        ("de", "25. Dezember 2026|22|A, B und C|50\xa0%"),
        ("es", "25 de diciembre de 2026|22.º|A, B y C|50\xa0%"),
        ("pt-br", "25 de dezembro de 2026|22º|A, B e C|50%"),
        ("ko", "2026년 12월 25일|22위|A, B, C|50%"),
    ],
)
def test_dates_places_lists_and_percentages_follow_the_language(language, written):
    with translation.override(language):
        day, names = dated(date(2026, 12, 25), "j F Y"), in_a_list("ABC")
        assert [day, nth(22), names, percentage(0.5)] == written.split("|")
