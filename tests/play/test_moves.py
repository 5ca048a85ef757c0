from datetime import timedelta

import pytest

from games import moves
from games.models import Game
from games.rules import MODES, Action, Kind, fingerprint
from tests.factories import abandon, everything_stored, finished, play_on, start
from tests.pages import HTMX, count_queries, text, url
from tests.strategies import ROLL, score

A_TURN = [ROLL, score("ones")]


@pytest.mark.parametrize("headers", [{}, HTMX], ids=["form", "htmx"])
@pytest.mark.parametrize(
    ("mode", "before", "route", "fields", "sentence"),
    [
        ("classic", [ROLL] * 3, "roll", {}, "used all three rolls"),
        ("classic", [], "score", {"category": "ones"}, "Roll the dice before you score"),
        ("classic", [*A_TURN, ROLL], "score", {"category": "ones"}, "Ones is already filled"),
        ("classic", [ROLL], "score", {"category": "choice"}, "no such category on the Classic"),
        ("classic", [ROLL], "score", {}, "no such category"),
        ("classic", [], "hold", {"hold": 0}, "Roll the dice before you hold"),
        ("classic", [ROLL] * 3, "hold", {"hold": 0}, "no rolls left"),
        ("classic", [ROLL], "roll", {"hold": [0, 1, 2, 3, 4]}, "All five dice are held"),
        ("classic", [ROLL], "roll", {"hold": 9}, "no such die"),
        ("classic", [ROLL], "hold", {"hold": "two"}, "no such die"),
        ("classic", [ROLL], "bank", {}, "You can’t bank in Classic"),
        ("classic", [ROLL], "pause", {}, "You can’t pause in Classic"),
        ("daily", [ROLL], "hint", {}, "You can’t take a hint in Daily"),
        ("rush", [ROLL], "score", {"category": "chance"}, "You can’t pick a category"),
        ("rush", [ROLL, Action(Kind.PAUSE)], "bank", {}, "The game is paused"),
        ("classic", [ROLL, Action(Kind.ABANDON)], "roll", {}, "This game is over"),
        ("classic", [ROLL], "roll", {"step": ""}, "needs a step"),
        ("classic", [ROLL], "roll", {"step": "-1"}, "needs a step"),
    ],
)
def test_a_bad_move_gets_a_sentence_and_the_board_and_writes_nothing(
    ann, as_ann, headers, mode, before, route, fields, sentence
):
    game, step = start(ann, mode), 0
    for action in before:
        step = moves.act(game, action).step
    stored = everything_stored()
    response = as_ann.post(url(game, f"{route}/"), {"step": step} | fields, headers=headers)
    assert response.status_code == 422
    assert sentence in text(response)
    assert f"Actions {step}" in text(response)
    assert ("<html" in response.text) != bool(headers)
    assert everything_stored() == stored


def test_reopening_a_forms_address_shows_the_board_and_moves_nothing(ann, as_ann):
    game = start(ann)
    for address in (url(game, "roll/?step=0"), "/games/?mode=rush"):
        response = as_ann.get(address)
        assert (response.status_code, "Actions 0" in text(response)) == (405, True)
    assert Game.objects.get().log_length == 0


def test_a_repeated_move_is_made_once(ann, as_ann):
    game = start(ann)
    first, second = (as_ann.post(url(game, "roll/"), {"step": 0}, headers=HTMX) for _ in "12")
    assert (first.status_code, second.status_code, game.moves.count()) == (200, 409, 1)
    assert second.context["refusal"] == ""


@pytest.mark.parametrize(
    ("mode", "route", "fields", "other"),
    [
        ("classic", "roll/", {"hold": [3, 0]}, {"hold": [3]}),
        ("classic", "score/", {"category": "ones", "confirm": 1}, {"category": "twos"}),
        ("rush", "bank/", {"roll": 1}, {"step": 0}),
    ],
)
def test_only_a_move_that_was_not_played_is_said_not_to_be(ann, as_ann, mode, route, fields, other):
    game, fields = start(ann, mode, roll=True), {"step": 1} | fields

    def answer(sent):
        response = as_ann.post(url(game, route), sent, headers=HTMX)
        return response.status_code, response.context["refusal"]

    assert [answer(fields), answer(fields)] == [(200, ""), (409, "")]
    assert "didn’t count" in answer(fields | other)[1]
    moves.act(Game.objects.get(), ROLL)
    assert answer(fields) == (409, "That move already went through. Here’s your game now.")


def test_a_bank_after_zero_shows_the_result(clock, ann, as_ann):
    game = start(ann, "rush", roll=True)
    clock.shift(timedelta(seconds=60))
    stored = everything_stored()
    response = as_ann.post(url(game, "bank/"), {"step": 1})
    assert response.status_code == 422
    assert "Time’s up. Only points" in text(response)
    assert "You scored 0" in text(response)
    assert everything_stored() == stored


def test_a_plain_form_is_redirected_and_htmx_gets_the_partials(ann, as_ann):
    game = start(ann)
    assert as_ann.post(url(game, "roll/"), {"step": 0}).url == url(game)
    partial = as_ann.post(url(game, "roll/"), {"step": 1}, headers=HTMX).text
    assert 'id="tray"' in partial
    assert 'id="scorecard"' in partial
    assert "<html" not in partial


def test_a_hold_is_remembered_without_being_a_move(ann, as_ann):
    game = start(ann, roll=True)
    assert as_ann.post(url(game, "hold/"), {"step": 1, "hold": [3, 2]}).status_code == 204
    assert as_ann.get(url(game)).text.count(" checked") == 2
    assert game.moves.count() == 1


def test_a_commit_that_needs_confirmation_asks_and_writes_nothing(ann, as_ann):
    game = start(ann, roll=True)
    stored = everything_stored()
    asked = as_ann.post(url(game, "score/"), {"step": 1, "category": "sixes"})
    assert asked.status_code == 200
    assert "Score 12 in Sixes?" in text(asked)
    assert everything_stored() == stored
    as_ann.post(url(game, "score/"), {"step": " 1 ", "category": " Sixes ", "confirm": 1})
    assert Game.objects.get().score == 12


@pytest.mark.parametrize(("mode", "preview"), [("traditional", "0"), ("classic", "—")])
def test_the_card_previews_each_open_category(ann, as_ann, mode, preview):
    page = text(as_ann.get(url(start(ann, mode, roll=True))))
    assert "Sum of 6s would score 12" in page
    assert f"Five alike: 50 50 would score nothing {preview}" in page
    assert f"{MODES[mode].card.name} card" in page


def test_a_paused_board_has_a_resume_button(clock, ann, as_ann):
    game = start(ann, "rush", roll=True)
    for route in ("pause/", "pause/"):
        as_ann.post(url(game, route))
    clock.shift(timedelta(hours=1))
    assert 'id="resume"' in as_ann.get(url(game)).text
    for route in ("resume/", "resume/"):
        as_ann.post(url(game, route))
    assert as_ann.get(url(game, "record.json")).json()["seconds_left"] == 60
    assert game.moves.count() == 3


def test_the_record_has_the_documented_shape(clock, ann, as_ann):
    clock.shift(timedelta(milliseconds=250))
    game = start(ann, roll=True)
    for action in (Action(Kind.ROLL, held=(0, 1)), score("threes"), ROLL):
        moves.act(game, action)
    moves.act(game, Action(Kind.HOLD, held=(0,)))
    opening, second = [3, 1, 6, 6, 2], [3, 1, 3, 5, 3]
    assert as_ann.get(url(game, "record.json")).json() == {
        **{"format": 1, "id": str(game.uuid), "mode": "classic", "date": None, "replay": False},
        **{"status": "playing", "step": 4, "coached": False, "seconds_left": None},
        **{"started_at": "2026-12-25T12:00:00.250Z", "ended_at": None},
        **{"seed_sha256": fingerprint("2026-12-25"), "seed": None},
        **{"challenge": None, "card": "classic", "seats": ["Ann"], "totals": [9], "held": [0]},
        **{"entrant_name": None, "damaged": False},
        **{"own_seat": 0, "imported": False, "original": str(game.uuid)},
        "turns": [
            {
                **{"seat": 0, "category": "threes", "points": 9},
                "rolls": [{"held": [], "dice": opening}, {"held": [0, 1], "dice": second}],
            },
            {
                **{"seat": 0, "category": None, "points": None},
                "rolls": [{"held": [], "dice": [2, 2, 3, 1, 6]}],
            },
        ],
    }


def test_the_seed_is_shown_only_once_the_game_has_ended(ann, as_ann):
    game = start(ann, seed="ab" * 32, roll=True)

    def replies():
        pages = [url(game), url(game, "record.json"), "/history/export.json"]
        return [as_ann.get(page).getvalue().decode() for page in pages]

    assert all(game.seed not in each and fingerprint(game.seed) in each for each in replies())
    abandon(game)
    assert all(game.seed in each for each in replies())


def test_two_players_end_with_a_winner_or_a_draw(ann, as_ann):
    game = finished(ann, "two_player", names=["Ann", "Bob"])
    assert game.score < game.rival_score
    assert f"Bob wins, {game.rival_score} to {game.score}" in text(as_ann.get(url(game)))
    drawn = finished(ann, "two_player", seed="draw-2")
    assert f"A draw at {drawn.score} each" in text(as_ann.get(url(drawn)))


def test_a_move_makes_few_queries_and_no_more_late_than_early(ann, as_ann):
    game = start(ann)

    def a_turn(step, category):
        return [
            count_queries(
                lambda route=route, n=n: as_ann.post(
                    url(game, route),
                    {"step": step + n, "category": category, "confirm": 1},
                    headers=HTMX,
                )
            )
            for route, n in (("roll/", 0), ("hold/", 1), ("score/", 1))
        ]

    early = a_turn(0, "ones")
    play_on(Game.objects.get(), turns=11)
    assert a_turn(22, "yacht") == early
    assert max(early) <= 5
