from datetime import date

import pytest
from django.core.management import CommandError, call_command

from games.models import DailyBoard, Evidence, Game, Mistake, Move, PlayerEvidence, Review, Standing
from tests.factories import everything_stored, finished
from tests.strategies import best

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(autouse=True)
def game(clock, ann):
    return finished(ann, "daily", best)


def last_move():
    return Move.objects.filter(pk=Move.objects.latest("sequence").pk)


def test_a_sound_site_passes_and_draws_no_bar_into_a_pipe(capsys):
    call_command("audit")
    printed = capsys.readouterr()
    assert "Games audited: 1. Faults: 0." in printed.out
    assert printed.err == ""


@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda: Move.objects.filter(sequence=0).update(dice="31665"), "dice 31665, but the rules"),
        (lambda: last_move().update(points=49), "has points 49"),
        (lambda: Move.objects.filter(sequence=1).delete(), "move 1 is missing"),
        (lambda: last_move().delete(), "the log ends after"),
        (lambda: Move.objects.filter(sequence=0).update(held="0"), "move 0 (roll) is illegal"),
        (lambda: Move.objects.filter(sequence=0).update(dice="abc"), "move 0 (roll) is illegal"),
        (lambda: Game.objects.update(seed="2026-12-24"), "seed is not its date"),
    ],
)
def test_a_damaged_log_is_reported_and_never_repaired(game, capsys, damage, sentence):
    damage()
    stored = everything_stored()
    with pytest.raises(CommandError, match="Repaired: 0"):
        call_command("audit", "--repair")
    assert sentence in capsys.readouterr().out
    assert everything_stored() == stored


@pytest.mark.parametrize(
    ("damage", "sentence"),
    [
        (lambda: Game.objects.update(score=300), "score is stored as 300, but the log gives 198"),
        (lambda: Game.objects.update(faces=[0] * 6), "faces is stored as"),
        (lambda: Game.objects.update(logged_status="playing"), "logged_status is stored as"),
        (lambda: Review.objects.update(luck=1), "review's luck"),
        (lambda: Review.objects.all().delete(), "review is missing"),
        (lambda: Standing.objects.update(first_score=299), "standing on 2026-12-25"),
        (lambda: DailyBoard.objects.update(par=148), "marks should be {'par': 198}"),
        (lambda: Game.objects.update(is_replay=True), "marked as the first attempt"),
        (lambda: Game.objects.update(coached=True), "coached is stored as True"),
        (lambda: Game.objects.update(held="9x"), "held is stored as 9x"),
        (lambda: Review.objects.update(category_costs=[1]), "review's category_costs"),
        (lambda: Evidence.objects.all().delete(), "its evidence is missing"),
        (lambda: Evidence.objects.update(edge_high=9), "its evidence's edge_high is 9"),
        (lambda: Evidence.objects.update(strength=9), "its evidence's strength is 9"),
        (lambda: PlayerEvidence.objects.all().delete(), "their evidence is missing"),
        (lambda: PlayerEvidence.objects.update(strength=9), "their evidence's strength is 9"),
    ],
)
def test_a_wrong_figure_is_reported_and_repair_rebuilds_it(capsys, damage, sentence):
    sound = everything_stored()
    damage()
    with pytest.raises(CommandError):
        call_command("audit")
    assert sentence in capsys.readouterr().out
    call_command("audit", "--repair")
    assert everything_stored() == sound


def test_repair_keeps_progress_in_practice(ann):
    finished(ann)
    Mistake.objects.update(tries=2)
    Review.objects.all().delete()
    call_command("audit", "--repair")
    assert list(Mistake.objects.values_list("tries", flat=True)) == [2, 2, 2]


def test_a_missing_day_is_made_again_and_a_standing_with_no_game_deleted(game, capsys):
    DailyBoard.objects.all().delete()
    Standing.objects.create(player=game.player, date=date(2026, 12, 1), shown=True, tries=1)
    call_command("audit", "--repair")
    assert "Faults: 2. Repaired: 2." in capsys.readouterr().out
    assert list(DailyBoard.objects.values_list("date", "par")) == [(game.date, 198)]
    assert Standing.objects.get().date == game.date
