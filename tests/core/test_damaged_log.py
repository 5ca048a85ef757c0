"""A log that lost or garbled a row is never played on, and never hides its loss."""

import pytest

from games.maintenance.audit import audit_games
from games.models import Game, Move
from tests.factories import everything_stored, finished, play_on, start
from tests.pages import HTMX, exported, text, url

SENTENCE = "game is missing or damaged"


@pytest.fixture(
    params=[
        lambda moves: moves.filter(sequence=3).delete(),
        lambda moves: moves.filter(sequence=1).delete(),
        lambda moves: moves.filter(sequence=1).update(category="bonus"),
        lambda moves: moves.filter(sequence=2).update(dice="a,b;c"),
    ],
    ids=["last row", "middle row", "category", "dice"],
)
def damage(request):
    return lambda game: request.param(Move.objects.filter(game=game))


def is_reported(game):
    [faults] = audit_games(Game.objects.filter(pk=game.pk))
    return bool(faults)


def test_every_move_is_refused_and_the_player_is_told_and_can_start_afresh(ann, as_ann, damage):
    game = play_on(start(ann), turns=2)
    damage(game)
    stored = everything_stored()
    for step in (3, 4):
        for route in ("roll/", "hold/", "score/", "hint/"):
            fields = {"step": step, "category": "chance", "confirm": 1}
            response = as_ann.post(url(game, route), fields, headers=HTMX)
            assert (response.status_code, SENTENCE in text(response)) == (422, True)
    assert everything_stored() == stored
    assert is_reported(game)

    assert SENTENCE in text(as_ann.get("/"))
    fresh = as_ann.post("/games/", {"mode": "classic", "replace": game.uuid, "confirm": 1})
    assert fresh.url != url(game)
    assert SENTENCE not in text(as_ann.get("/"))
    assert as_ann.get(url(game, "record.json")).json()["status"] == "abandoned"
    assert is_reported(game)


def test_the_other_games_are_still_exported(ann, as_ann, damage):
    damaged, sound = finished(ann), finished(ann)
    damage(damaged)
    assert exported(as_ann)["games"][1]["totals"] == [sound.score]
    assert SENTENCE in text(as_ann.get(url(damaged, "review/")))
