import html
import re
from itertools import product

import pytest
from django.test import Client

from games import moves
from games.core.addresses import Addresses
from games.core.log import state_of
from games.models import Game
from games.rules import CLASSIC, TRADITIONAL, Action, Kind, seated
from games.solver import Position
from games.web import visitors
from tests.factories import abandon, play_on, start
from tests.pages import count_queries, text
from tests.reference import REFERENCE
from tests.strategies import ROLL

pytestmark = pytest.mark.django_db

GOOD = {"card": "classic", "dice": "33515", "rolls_left": 1}
TAPS = {"die1": 3, "die2": 3, "die3": 5, "die4": 1, "die5": 5}


def as_json(address):
    return address.replace("/analyse/", "/analyse.json")


def on_the_table(game, token=""):
    return Addresses(token=token).analysis(Position.of(state_of(game)))


def ticked(response):
    return re.findall(r'name="(\w+)" value="(\w+)"[^>]* checked', response.text)


def link(response, words):
    return html.unescape(re.search(f'href="([^"]*)">{words}<', response.text)[1])


@pytest.mark.parametrize("known", REFERENCE["positions"])
def test_the_best_option_is_the_reference_s(client, known):
    fields = {key: known[key] for key in ("card", "rolls_left")}
    fields["dice"] = "".join(map(str, known["dice"]))
    fields["open"] = [] if known["open"] == "all" else known["open"]
    best, *others = client.get("/analyse.json", fields).json()["options"]
    value = pytest.approx(known["expected_points_to_come"], abs=1e-4)
    assert best == known["best"] | {"value": value}
    values = [each["value"] for each in (best, *others)]
    assert values == pytest.approx(sorted(values, reverse=True))
    assert f"{best['value']:.1f} from here to the end" in text(client.get("/analyse/", fields))


def test_every_option_is_listed_once(client):
    # Two 3s, two 5s and a 1 can be kept in 3 * 3 * 2 ways, and keeping all five is no hold.
    assert len(client.get("/analyse.json", GOOD).json()["options"]) == 13 + 17
    assert client.get("/analyse/", GOOD).text.count('class="fold option"') == 13 + 17
    assert len(client.get("/analyse.json", GOOD | {"rolls_left": 0}).json()["options"]) == 13


def test_an_ending_with_a_zero_counts(client):
    page = client.get("/analyse/", GOOD | {"dice": "23455", "open": "large_straight"})
    assert re.search("Large straight<td>(.*?)<td>(.*?)<", page.text).groups() == ("100%", "67%")
    assert "Hold 2, 3, 4 Loses 8.9" in text(page)


@pytest.mark.parametrize("typed", ["3 3 5 1 5", "3,3,5,1,5", " 3, 3, 5, 1, 5 ", "3-3-5-1-5"])
def test_a_position_as_people_type_it_is_the_same_position(client, typed):
    messy = {
        "card": " Classic",
        "dice": typed,
        "rolls_left": "1 ",
        "open": ["Full house,ONES", "ones"],
    }
    clean = client.get("/analyse.json", GOOD | {"open": ["ones", "full_house"]}).json()
    assert client.get("/analyse.json", messy).json() == clean != {"options": []}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("card", "rush"),
        *product(["dice"], ["3351", "335155", "33517", "03351", "-33515", "abcde"]),
        *product(["rolls_left"], ["3", "-1", "one"]),
        *product(["open"], ["choice", "sevens"]),
    ],
)
def test_a_bad_field_is_named(client, field, value):
    page, data = (
        client.get(path, GOOD | {field: value}) for path in ("/analyse/", "/analyse.json")
    )
    assert page.status_code == data.status_code == 400
    assert f"“{field}”" in data.json()["error"]
    assert data.json()["error"] in text(page)


def test_taps_lead_to_the_position_s_own_address(client):
    fields = TAPS | {"card": "traditional", "rolls_left": 0, "open": ["yacht", "chance", "ones"]}
    address = client.get("/analyse/", fields).url
    assert address == "/analyse/?card=traditional&dice=33515&rolls_left=0&open=ones&open=yacht"


def test_a_board_with_nothing_open_says_so_and_keeps_its_dice(client):
    page = client.get("/analyse/", TAPS)
    assert page.status_code == 400
    assert "At least one category must be open" in text(page)
    assert ticked(page)[:5] == [(name, str(face)) for name, face in TAPS.items()]


@pytest.mark.parametrize("card", [CLASSIC, TRADITIONAL], ids=lambda card: card.key)
def test_the_empty_board_has_each_card_in_order(client, card):
    page = client.get("/analyse/")
    chips = re.findall(f'data-only="(?:{card.key})?"><input[^>]* value="(\\w+)" checked', page.text)
    assert chips == [category.key for category in card.categories]
    assert client.get("/analyse.json").status_code == 400


def test_playing_on_keeps_the_held_dice_and_then_crosses_off_the_category(client):
    page = client.get("/analyse/", GOOD | {"dice": "66612", "open": ["sixes", "ones"]})
    board = ticked(client.get(link(page, "Next roll")))
    assert board[:4] == [("die1", "6"), ("die2", "6"), ("die3", "6"), ("rolls_left", "0")]
    page = client.get("/analyse/", {"dice": "66662", "rolls_left": 0, "open": ["sixes", "ones"]})
    assert link(page, "Next turn") == "/analyse/?card=classic&rolls_left=2&open=ones"
    assert "Next turn" not in text(client.get("/analyse/", {"dice": "66666", "open": "sixes"}))


@pytest.mark.parametrize("mode", ["traditional", "two_player", "classic", "daily", "party"])
def test_a_position_on_your_own_table_is_refused_until_you_move(clock, ann, as_ann, client, mode):
    party = {"names": ["A", "B", "C"]} if mode == "party" else {}
    game = play_on(start(ann, seated(CLASSIC, 3) if party else mode, **party), turns=4)
    dice = "".join(map(str, moves.act(game, ROLL).dice))
    address = on_the_table(game)
    for each in (address, address.replace(dice, dice[::-1])):
        page, data = as_ann.get(each), as_ann.get(as_json(each))
        assert page.status_code == data.status_code == 403
        assert list(data.json()) == ["error"]
        assert "You have this roll in a game right now" in text(page)
        assert "All options" not in text(page)
    assert client.get(address).status_code == 200
    assert "All options" in text(client.get(address))
    assert as_ann.get(address.replace("rolls_left=2", "rolls_left=1")).status_code == 200
    assert as_ann.get(address.split("&open")[0]).status_code == 200
    moves.act(game, ROLL)
    assert as_ann.get(address).status_code == 200


def test_every_open_game_counts_and_a_hint_changes_nothing(clock, ann, as_ann):
    older = start(ann, "traditional", seed="older", roll=True)
    moves.act(older, Action(Kind.HINT))
    start(ann, "classic", roll=True)
    address = on_the_table(older)
    assert as_ann.get(address).status_code == 403
    abandon(older)
    assert as_ann.get(address).status_code == 200


def test_a_challenge_entry_counts(as_ann):
    challenge = as_ann.post("/challenges/", {"mode": "classic"}).url
    as_ann.post(f"{challenge}play/", {"roll": 1})
    assert as_ann.get(on_the_table(Game.objects.get(for_challenge=True))).status_code == 403


def test_guests_are_refused_by_cookie_and_by_token(guest, as_guest):
    assert as_guest.get(on_the_table(start(guest, roll=True))).status_code == 403
    game = start(visitors.guest_with_token("a-token"), roll=True)
    page = Client().get(on_the_table(game, "a-token"))
    assert page.status_code == 403
    assert 'name="token" value="a-token"' in page.text
    assert Client().get("/analyse/", TAPS | {"open": "ones", "token": "a"}).url.endswith("token=a")


def test_rush_has_no_card_to_be_helped_with(clock, ann, as_ann):
    assert as_ann.get(on_the_table(start(ann, "rush", roll=True))).status_code == 200


def test_other_open_games_are_not_read(clock, ann, as_ann):
    alone = count_queries(lambda: as_ann.get("/analyse.json", GOOD))
    for mode in ("classic", "traditional", "daily"):
        start(ann, mode, roll=True)
    assert count_queries(lambda: as_ann.get("/analyse.json", GOOD)) == alone
