from itertools import product
from math import exp, isfinite
from statistics import fmean

import pytest

from games.solver import foresight
from games.solver.foresight import Logs
from games.solver.review import review_seat
from tests.reference import REFERENCE, line_of
from tests.strategies import in_order, whole_game

GAMES = REFERENCE["foresight"]["games"]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game["player"])
def test_evidence_equals_the_reference(game):
    state = whole_game("daily", game["date"], line_of(game))
    logs = foresight.weigh(state, review_seat(state, 0))
    assert state.totals == [game["score"]]
    assert foresight.evidence(logs.strength) == pytest.approx(game["evidence"], rel=1e-8)


def test_one_decisions_factors_average_one_whatever_the_next_faces(monkeypatch):
    state = whole_game("daily", "2026-12-25", in_order)
    review = review_seat(state, 0)
    first = review.decisions[0]
    rerolled = {die for die in range(5) if die not in first.position.best.hold}
    factors = []
    for faces in product(*(range(1, 7) if die in rerolled else [1] for die in range(5))):
        monkeypatch.setattr(foresight, "face", lambda seed, die, *_, faces=faces: faces[die])
        factors.append([exp(each) for each in next(foresight.bets(state, review)).logs])
    assert len({each[-1] for each in factors}) > 1
    assert [fmean(column) for column in zip(*factors, strict=True)] == pytest.approx([1] * 4)


def test_products_are_multiplied_across_games_before_the_mean_is_taken():
    total = Logs.total([Logs(5, 0, -5, 0), Logs(-5, 0, 5, 0)])
    assert foresight.evidence(total.strength) == pytest.approx(1)
    assert Logs.total([]).strength == pytest.approx(0)


def test_a_month_of_cheating_does_not_overflow():
    assert isfinite(foresight.evidence(Logs.total([Logs(40, 40, 40, 40)] * 30).strength))
