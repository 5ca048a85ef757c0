import pytest

from games.models import DailyBoard, Game, Move, Standing
from tests.factories import everything_stored, finished
from tests.pages import text

pytestmark = pytest.mark.usefixtures("clock")
GAMES = "/admin/games/game/"


@pytest.fixture
def attempt(clock, ann):
    return finished(ann, "daily")


@pytest.fixture
def as_reviewer(reviewer, client_of):
    return client_of(reviewer)


def audit(client, game):
    return text(client.post(GAMES, {"action": "audit", "_selected_action": game.pk}, follow=True))


@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda: Standing.objects.update(best_score=290), "the standing on 2026-12-25 differs"),
        (lambda: Standing.objects.all().delete(), "the standing on 2026-12-25 differs"),
        (lambda: DailyBoard.objects.update(par=1), "its marks should be {'par': 198}"),
    ],
)
def test_the_audit_action_checks_the_boards_of_the_selected_games_alone(
    attempt, ann, as_reviewer, damage, sentence
):
    other = finished(ann)
    damage()
    stored = everything_stored()
    page = audit(as_reviewer, attempt)
    assert sentence in page
    assert "Games audited: 1. Faults: 1." in page
    assert "Games audited: 1. Faults: 0." in audit(as_reviewer, other)
    assert everything_stored() == stored


def move(sequence):
    return Move.objects.filter(sequence=sequence)


@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda: move(5).update(category="<b>bonus"), "move 5 (score) is illegal"),
        (lambda: move(4).update(dice="abc"), "move 4 (roll) is illegal"),
        (lambda: move(4).update(dice="66666"), "move 4 has dice 66666"),
        (lambda: move(4).update(held="9"), "move 4 (roll) is illegal"),
        (lambda: move(4).delete(), "move 4 is missing"),
        (lambda: move(25).delete(), "the log ends after 25 of its 26 moves"),
        (lambda: Move.objects.all().delete(), "the log ends after 0 of its 26 moves"),
        (lambda: Game.objects.update(seed="x"), "its seed is not its date"),
    ],
)
def test_a_damaged_game_opens_and_shows_its_fault(attempt, as_reviewer, damage, sentence):
    address = f"{GAMES}{attempt.pk}/change/"
    assert "damaged" not in text(as_reviewer.get(address))
    damage()
    page = as_reviewer.get(address)
    assert f"This game is damaged: {sentence}" in text(page)
    assert page.text.partition('id="log"')[2].count('scope="row"') == Move.objects.count()
    assert "<b>bonus" not in page.text
    assert sentence in audit(as_reviewer, attempt)
    day = f"/admin/games/dailyboard/{DailyBoard.objects.get().pk}/change/"
    assert as_reviewer.get(day).status_code == 200
