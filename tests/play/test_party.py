import csv
import gzip
from io import StringIO

import pytest
from django.core.management import call_command

from games.core.log import state_of
from games.maintenance.audit import audit_games
from games.models import Game
from games.play.prompts import column_names
from games.rules import CLASSIC, TRADITIONAL, seated
from tests.factories import abandon, everything_stored, finished, play_on, start
from tests.pages import text, url

THREE = ["Ann", "Bob", "Cy"]
SIX = [*THREE, "Dee", "Eve", "Flo"]
# Seeds on which three seats, each filling the Traditional card in order, end as named.
SECOND_OF_THREE, WON, SHARED_FIRST = "three-8", "three-33", "three-161"


def party(owner, names=THREE, card=TRADITIONAL, **options):
    return start(owner, seated(card, len(names)), names=names, **options)


def begin(client, names=THREE, card="classic", mode="party", **more):
    return client.post("/games/", {"mode": mode, "card": card, "name": names, **more})


def offered(response):
    setup = response.context["board"].setup
    return [seat.name for seat in setup.seats], setup.card.key


def figures(client, group):
    return client.get(f"/stats/?mode={group}").context["figures"]


@pytest.mark.parametrize("asked", ["party", "two_player"])
@pytest.mark.parametrize(
    ("card", "seats", "mode"),
    [("traditional", 2, "two_player"), (" Classic ", 2, "party"), ("traditional", 6, "party")],
)
def test_the_card_and_the_names_decide_the_mode(as_ann, asked, card, seats, mode):
    path = begin(as_ann, SIX[:seats], card, asked).url
    record = as_ann.get(f"{path}record.json").json()
    assert (record["mode"], record["card"]) == (mode, card.strip().lower())
    assert (record["seats"], record["totals"]) == (SIX[:seats], [0] * seats)


def test_a_blank_name_is_its_seats_number_and_is_offered_blank_again(as_ann):
    begin(as_ann, ["Ann", " ", ""])
    assert abandon(Game.objects.get()).names == ["Ann", "Player 2", "Player 3"]
    assert offered(as_ann.get("/?mode=two_player")) == (["Ann", "", ""], "classic")


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"names": [*SIX, "Gus"]}, "Up to 6 can play"),
        ({"names": [*SIX, "Gus"], "mode": "two_player"}, "Up to 6 can play"),
        ({"names": ["Ann"]}, "at least 2 players"),
        ({"names": []}, "at least 2 players"),
        ({"names": ["Ann", "Bob", " ANN"]}, "Two players are called ANN"),
        ({"names": ["Player 3", "Bob", ""]}, "Two players are called Player 3"),
        ({"names": ["Ann", "Bob", "C" * 21]}, "at most 20 characters"),
        ({"card": "yahtzee"}, "no such card. Choose traditional or classic."),
        ({"card": ""}, "no such card"),
        ({"card": "", "mode": "two_player"}, "takes 2 names"),
    ],
)
def test_bad_seats_get_a_sentence_and_write_nothing(as_ann, fields, sentence):
    before = everything_stored()
    response = begin(as_ann, **fields)
    assert (response.status_code, sentence in response.text) == (422, True)
    assert everything_stored() == before


def test_a_refusal_keeps_the_names_and_the_card(ann, as_ann):
    names = ["Ann", "Bob", "Cy", "ann"]
    assert offered(begin(as_ann, names)) == (names, "classic")
    game = start(ann, "two_player", roll=True)
    refused = begin(as_ann, names, mode="two_player", replace=game.uuid, confirm=1)
    assert offered(refused) == (names, "classic")


@pytest.mark.parametrize("in_a_game", [False, True])
@pytest.mark.parametrize(
    ("names", "change", "status", "after"),
    [
        (THREE, {"add": 1}, 200, [*THREE, ""]),
        (THREE, {"remove": 1}, 200, ["Ann", "Cy"]),
        (THREE, {}, 200, THREE),
        (SIX, {"add": 1}, 422, SIX),
        (THREE[:2], {"remove": 0}, 422, THREE[:2]),
        (THREE, {"remove": 3}, 422, THREE),
    ],
)
def test_seats_are_added_and_removed_by_a_form_that_stores_nothing(
    ann, as_ann, in_a_game, names, change, status, after
):
    fields = {"card": "classic", "name": names, **change}
    if in_a_game:
        fields["replace"] = start(ann, "two_player", roll=True).uuid
    before = everything_stored()
    response = as_ann.post("/games/seats/", fields)
    assert (response.status_code, offered(response)) == (status, (after, "classic"))
    assert ('id="asked"' in response.text) == in_a_game
    assert everything_stored() == before


def test_nobody_rearranges_or_rematches_another_players_table(bob, as_ann):
    game = party(bob, ["Dee", "Eve", "Flo"])
    fields = {"card": "classic", "name": THREE, "replace": game.uuid}
    assert as_ann.post("/games/seats/", fields).status_code == 404
    assert offered(as_ann.get(f"/?mode=party&rematch={game.uuid}"))[0] == ["Ann", "", ""]


def test_an_unrolled_table_is_reseated_and_a_rolled_one_is_replaced_after_asking(ann, as_ann):
    game = start(ann, "two_player")
    assert begin(as_ann, SIX, mode="two_player", replace=game.uuid, roll=1).url == url(game)
    assert Game.objects.get().mode_rules is seated(CLASSIC, 6)
    assert list(audit_games(Game.objects.all())) == [[]]

    asked = as_ann.post("/games/", {"mode": "party", "replace": game.uuid})
    assert ("Quit this game" in asked.text, offered(asked)) == (True, (SIX, "classic"))
    begin(as_ann, THREE[:2], "traditional", replace=game.uuid, confirm=1)
    stored = Game.objects.order_by("pk").values_list("mode", "card", "logged_status")
    assert list(stored) == [("party", "classic", "abandoned"), ("two_player", "", "playing")]


def test_a_waiting_party_is_found_under_two_players(ann, as_ann):
    game = party(ann, roll=True)
    assert begin(as_ann).url == url(game)
    for path in ("/?mode=two_player", "/?mode=party", "/"):
        assert as_ann.get(path).context["game"] == game
    assert 'mode=two_player" aria-current="page"' in as_ann.get(url(game)).text


def test_with_two_shared_games_open_the_menu_leads_to_the_one_that_was_left(clock, ann, as_ann):
    def from_menu():
        return as_ann.get("/?mode=two_player").context["game"]

    pair = start(ann, "two_player", roll=True)
    clock.shift(60)
    three = party(ann, roll=True)
    as_ann.get("/?mode=classic")
    assert from_menu() == three
    clock.shift(60)
    as_ann.get(url(pair))
    assert from_menu() == pair
    assert as_ann.get("/?mode=party").context["game"] == three
    abandon(three)
    assert from_menu() == pair


@pytest.mark.parametrize(
    ("seed", "headline", "ranks", "outcome"),
    [
        (SECOND_OF_THREE, "Cy wins with {}", [("Cy", 1), ("Ann", 2), ("Bob", 3)], "losses"),
        (WON, "Ann wins with {}", [("Ann", 1), ("Bob", 2), ("Cy", 2)], "wins"),
        (
            SHARED_FIRST,
            "Ann and Cy share first place with {}",
            [("Ann", 1), ("Cy", 1), ("Bob", 3)],
            "draws",
        ),
    ],
)
def test_a_win_beats_every_other_seat(ann, as_ann, seed, headline, ranks, outcome):
    game = play_on(party(ann, seed=seed))
    ending = as_ann.get(url(game)).context["result"]
    assert ending["headline"].words == headline.format(max(state_of(game).totals))
    assert [(seat.name, seat.rank) for seat in ending["seats"]] == ranks
    counts = figures(as_ann, "party_traditional")
    assert [key for key in ("wins", "losses", "draws") if counts[key]] == [outcome]


def test_the_audit_finds_a_rival_score_that_ignores_the_third_seat(ann):
    game = play_on(party(ann, seed=SECOND_OF_THREE))
    _, second, third = state_of(game).totals
    Game.objects.update(rival_score=second)
    [[fault]] = audit_games(Game.objects.all(), repair=True)
    assert fault.sentence == f"rival_score is stored as {second}, but the log gives {third}."
    call_command("audit", stdout=StringIO())


def test_figures_and_bests_keep_the_cards_apart(ann, as_ann):
    games = [play_on(party(ann, THREE[:2], CLASSIC)), play_on(party(ann))]
    for game in games:
        page = as_ann.get(url(game)).context
        assert page["header"]["best"] == game.score
        assert page["result"]["comparison"].remark.startswith("Now try to beat it")
        counts = figures(as_ann, f"party_{game.card}")
        assert (counts["played"], counts["best"]) == (1, game.score)
    assert games[0].score != games[1].score
    assert figures(as_ann, "two_player")["played"] == 0
    assert as_ann.get("/stats/?since=2026-01-01").context["group"].key == "party_traditional"


def test_every_game_on_one_device_is_a_party(ann, as_ann):
    pair, four = finished(ann, "two_player"), party(ann, SIX[:4])
    assert "Mode: Party " in text(as_ann.get(url(four)))
    listed = as_ann.get("/history/?mode=party").text
    assert (url(pair) in listed, url(four) in listed) == (True, True)
    assert '<option value="two_player"' not in listed
    assert url(four) not in as_ann.get("/history/?mode=two_player").text
    for path in ("/", "/history/", "/stats/", "/rules/"):
        assert "Two players" not in text(as_ann.get(path))


def test_every_seat_is_in_history_exports_the_review_and_the_admin(ann, as_ann, admin_client):
    game = play_on(party(ann, ["Ann", "<b>Bob", "=Cy"]))
    named = "<bdi>Ann</bdi> · <bdi>&lt;b&gt;Bob</bdi> · <bdi>=Cy</bdi>"
    assert named in as_ann.get("/history/?mode=party").text
    assert url(game) in as_ann.get("/history/").text
    text = b"".join(as_ann.get("/history/export.csv").streaming_content).decode("utf-8-sig")
    assert [row["player"] for row in csv.DictReader(StringIO(text))] == [
        "Ann",
        "<b>Bob",
        "'=Cy",
    ] * 12
    reviews = as_ann.get(url(game, "review.json")).json()["seats"]
    assert [seat["score"] for seat in reviews] == state_of(game).totals

    result, review = as_ann.get(url(game)).text, as_ann.get(url(game, "review/")).text
    for seat in (1, 2, 3):
        assert f'review/?seat={seat}"' in result
        assert (f'?seat={seat}"' in review, review.count(f'id="seat-{seat}"')) == (True, 1)
    admin = admin_client.get(f"/admin/games/game/{game.pk}/change/").text
    assert "=Cy" in admin
    assert "<b>Bob" not in result + review + admin


def test_a_rematch_offers_that_games_names_and_card_whatever_was_played_since(ann, as_ann):
    game = abandon(party(ann, SIX, CLASSIC))
    finished(ann, "two_player")
    abandon(party(ann))
    ending = as_ann.get(url(game)).context["result"]
    assert ending["headline"].words == "Quit in round 1"
    assert {seat.rank for seat in ending["seats"]} == {None}
    assert offered(as_ann.get(ending["steps"][0].url)) == (SIX, "classic")


def test_a_move_at_a_full_table_has_a_small_reply(ann, as_ann):
    game = play_on(party(ann, SIX, CLASSIC), turns=70)
    reply = as_ann.post(url(game, "roll/"), {"step": 140}, headers={"HX-Request": "true"})
    assert reply.status_code == 200
    assert len(gzip.compress(reply.content)) < 2500


@pytest.mark.parametrize(
    ("names", "headings"),
    [
        (["Anna", "Annabel", "Annette", "Bo Li"], ["Anna", "A2", "A3", "BL"]),
        (["Annabel", "Annette", "A1"], ["A1", "A2", "A3"]),
    ],
)
def test_no_two_columns_have_one_heading(names, headings):
    assert column_names(names, 4) == headings


def test_the_first_seats_mistakes_are_practised_on_a_card_for_one(ann, as_ann):
    play_on(party(ann, THREE[:2], CLASSIC))
    page = as_ann.get("/practice/", follow=True).text
    assert ('id="row-chance"' in page, 'class="card"' in page) == (True, True)


@pytest.mark.parametrize("open_names", [SIX[:2], THREE, SIX])
def test_play_again_never_lands_in_another_open_game(ann, as_ann, open_names):
    ended = play_on(party(ann))
    other = play_on(party(ann, open_names), turns=1)
    again = as_ann.get(as_ann.get(url(ended)).context["result"]["steps"][0].url)
    assert (again.context["game"], offered(again)) == (None, (THREE, "traditional"))

    rolled, resent = (begin(as_ann, card="traditional", board=1, roll=1) for _ in "12")
    if other.mode == ended.mode:  # which has room for one waiting game, so it asks
        assert (rolled.context["game"], offered(rolled)[0]) == (other, THREE)
        assert "Quit this game" in rolled.text
    else:
        assert rolled.url == resent.url != url(other)


def test_a_typed_name_never_doubles_a_blank_seats_in_another_language(as_ann):
    names = ["Spieler 3", "Bob", ""]
    as_ann.cookies["yacht_language"] = "de"
    assert begin(as_ann, names).status_code == 422
    as_ann.cookies["yacht_language"] = "en"
    page = begin(as_ann, names).url
    as_ann.cookies["yacht_language"] = "de"
    assert as_ann.get(page).context["names"] == ["Spieler 3", "Bob", "Player 3"]
