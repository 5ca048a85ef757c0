"""Every page and refusal is translated, and what programs read is the same in any language."""

import re
from functools import cache
from pprint import pformat
from random import Random

import pytest
from django.core import mail
from django.test import Client

from games.catalogues import files
from games.catalogues.messages import all_messages
from games.models import Challenge, Club, Share, User
from games.templatetags import parts
from games.templatetags.parts import _drawn
from games.web import pieces
from tests.languages import tour
from tests.web.inputs import BAD, ROUTES
from tests.web.test_bad_input import places  # noqa: F401

pytestmark = pytest.mark.slow

# It stands in for Korean, whose dates have no Latin letter either.
PSEUDO = "ko"
GREEK = str.maketrans("abcdefghijklmnopqrstuvwxyz", "αβςδεφγηιξκλμνοπθρστυϋωχψζ")
NAMES = re.compile(
    r"Yacht( Dice)?|\b(Anne?|Bob|Cy|Di|Rae|Gran|Li|Eve|Kin|Office|Alone|Family|Python|Esc|Tab)\b"
    r"|%\(\w+\)s|Rehearsed|Two accounts|Known dice|http\S+|\S+@example.org|U\+\w+|x{3,}|1e999|UTC"
    r"|Demo \w+|\bD[cfr]\b"
    # The keys that a refusal lists, as they must be typed.
    r"|(\w+, )+\w+(?=\W*$)|(?<=“)\w+(?=”)"
)


def longer(english):
    """The text in Greek letters, with each vowel doubled and its placeholders as they were."""
    parts = re.split(r"(%%|%(?:\(\w+\))?[sd]|\{\w+\})", english)
    parts[::2] = [
        re.sub("[aeiou]", r"\g<0>\g<0>", each.lower()).translate(GREEK) for each in parts[::2]
    ]
    return "".join(parts)


@pytest.fixture
def pseudo(settings, tmp_path, monkeypatch):
    catalogue = files.read(PSEUDO)
    catalogue.update(all_messages(), no_fuzzy_matching=True)
    for message in list(catalogue)[1:]:
        message.string = (longer(message.id[1]),) if message.pluralizable else longer(message.id)
    monkeypatch.setattr(files, "FOLDER", tmp_path)
    files.path_of(PSEUDO).parent.mkdir(parents=True)
    files.path_of(PSEUDO, "mo").write_bytes(files.compiled(catalogue))
    settings.LOCALE_PATHS = [tmp_path]
    # Caches of its own, so that it neither meets nor leaves pieces that pass for Korean.
    monkeypatch.setattr(parts, "_drawn", cache(_drawn.__wrapped__))
    monkeypatch.setattr(pieces, "_offer", cache(pieces._offer.__wrapped__))
    settings.CAN_SEND_EMAIL, settings.CONTACT = True, "mailto:host@example.org"


def english_in(words):
    return {text for text in words if re.search("[A-Za-z]{2}", NAMES.sub("", text))}


def doors():
    shared = [each.get_absolute_url() for each in (*Share.objects.all(), *Challenge.objects.all())]
    return [*shared, Club.objects.first().invite_path, "/accounts/logout/", "/accounts/inactive/"]


def test_no_page_or_answer_to_a_form_holds_an_untranslated_word(db, clock, pseudo):
    cookies, writes = tour.furnish(Random(1))
    left, routes = {}, set()
    for visitor in ("Ann", "Bob", "guest", "nobody"):
        for address, page in tour.pages(cookies[visitor], PSEUDO, doors()):
            left |= dict.fromkeys(english_in(page.words), address)
            routes.add(tour.resolve(address.partition("?")[0]).url_name)
    for by, path, fields in (each for each in writes.values() if "/admin/" not in each.path):
        for sent in (fields, {}):
            reply = tour.send(cookies[by], PSEUDO, "post", path, sent)
            left |= dict.fromkeys(english_in(tour.Page(reply.text).words), f"POST {path}")
    assert not left, pformat(left)
    assert {"review", "retry", "exercise", "table", "shared", "challenge_compare"} <= routes


def test_no_refusal_or_email_holds_an_untranslated_word(places, as_ann, pseudo):  # noqa: F811
    left = {}
    for route in (each for each in ROUTES if not tour.FOR_PROGRAMS.match(each.path)):
        if route.path == "/language/":  # which leads out of this language
            continue
        cookies = (as_ann if route.signed_in else Client()).cookies
        good = {
            name: value.format(**places) if isinstance(value, str) else value
            for name, value in route.good.items()
        }
        for spoiled in (
            {field: BAD[bad]}
            for field in route.fields
            for bad in ("long", "nul", "blank", "negative")
        ):
            address = route.path.format(**places)
            reply = tour.send(cookies, PSEUDO, route.method.lower(), address, good | spoiled)
            left |= dict.fromkeys(english_in(tour.Page(reply.text).words), address)
    User.objects.update(email="ann@example.org")
    tour.send(
        Client().cookies, PSEUDO, "post", "/accounts/password/reset/", {"email": "ann@example.org"}
    )
    manifest = tour.send(Client().cookies, PSEUDO, "get", "/manifest.webmanifest").json()
    sent = [mail.outbox[-1].subject, mail.outbox[-1].body, manifest["description"]]
    left |= dict.fromkeys(english_in(sent))
    assert not left, pformat(left)


def test_the_check_sees_a_word_that_was_missed(db, client, pseudo):
    assert english_in(tour.Page(client.get("/about/").text).words) > {"About this site", "Menu"}


def test_what_programs_read_is_the_same_in_german(db, clock):
    cookies = tour.furnish(Random(1))[0]["Ann"]
    downloads = set()
    for address, english in tour.pages(cookies, "en", doors()):
        german = tour.Page(tour.send(cookies, "de", "get", address).text)
        assert german.words != english.words
        assert [
            each for each in zip(german.figures, english.figures, strict=True) if len(set(each)) > 1
        ] == [], address
        downloads |= {link for link in english.links if re.search(r"\.(json|csv)", link)}
    boards = {f"{each.get_absolute_url()}board.json" for each in Challenge.objects.all()}
    for address in {*downloads, *boards, "/stats/overview.json", "/analyse.json?dice=1"}:
        in_english, in_german = (
            tour.send(cookies, each, "get", address).getvalue() for each in ("en", "de")
        )
        assert in_german == in_english, address
