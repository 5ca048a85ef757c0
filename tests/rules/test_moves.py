import ast
import sys
from datetime import timedelta
from pathlib import Path

import pytest

from games import rules
from games.rules import MODES, Action, Kind, Status, errors
from tests.strategies import NOON, ROLL, after, in_order, score, whole_game

BANK, PAUSE, RESUME, HINT, ABANDON = (
    Action(kind) for kind in (Kind.BANK, Kind.PAUSE, Kind.RESUME, Kind.HINT, Kind.ABANDON)
)


def hold(*dice):
    return Action(Kind.HOLD, held=dice)


def at(seconds):
    return NOON + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("mode", "before", "action", "refusal"),
    [
        ("classic", [ROLL] * 3, ROLL, errors.NoRollsLeft),
        ("classic", [], score("ones"), errors.NotRolledYet),
        ("classic", [ROLL, score("ones"), ROLL], score("ones"), errors.CategoryUsed),
        ("classic", [ROLL], score("choice"), errors.UnknownCategory),
        ("classic", [], hold(0), errors.NotRolledYet),
        ("classic", [], Action(Kind.ROLL, held=(0,)), errors.NotRolledYet),
        ("classic", [ROLL] * 3, hold(0), errors.HoldTooLate),
        ("classic", [ROLL], Action(Kind.ROLL, held=(0, 1, 2, 3, 4)), errors.AllHeld),
        ("classic", [ROLL], hold(9), errors.UnknownDie),
        ("classic", [ROLL], hold(-1), errors.UnknownDie),
        ("classic", [ROLL], BANK, errors.NotInThisMode),
        ("classic", [ROLL], PAUSE, errors.NotInThisMode),
        ("classic", [ROLL], RESUME, errors.NotInThisMode),
        ("classic", [], HINT, errors.NotRolledYet),
        ("classic", [ROLL], Action(Kind.ROLL, step=0), errors.StaleStep),
        ("daily", [ROLL], HINT, errors.NotInThisMode),
        ("two_player", [ROLL], HINT, errors.NotInThisMode),
        ("rush", [ROLL], HINT, errors.NotInThisMode),
        ("rush", [ROLL], score("chance"), errors.NotInThisMode),
        ("rush", [], BANK, errors.NotRolledYet),
        *(("rush", [ROLL, PAUSE], move, errors.Paused) for move in (ROLL, BANK, hold(0))),
        *(("classic", [ROLL, ABANDON], Action(kind), errors.GameOver) for kind in Kind),
    ],
)
def test_an_illegal_action_is_refused_by_name(mode, before, action, refusal):
    with pytest.raises(refusal):
        rules.play(after(*before, mode=mode), action, NOON)


def test_a_hold_lasts_until_released_or_the_turn_ends():
    assert after(ROLL, hold(4, 0, 0)).held == (0, 4)
    assert after(ROLL, hold(0, 1, 2, 3, 4)).held == (0, 1, 2, 3, 4)
    assert after(ROLL, Action(Kind.ROLL, held=(2,))).held == (2,)
    assert after(ROLL, hold(2), hold()).held == ()
    assert after(ROLL, hold(2), score("ones")).held == ()


def test_only_rolls_and_commits_are_steps():
    assert after(ROLL, hold(1), HINT, score("ones")).step == 2


@pytest.mark.parametrize(
    ("mode", "asks_for_points"),
    [("traditional", False), ("two_player", False), ("classic", True), ("daily", True)],
)
def test_confirmation_follows_the_mode(mode, asks_for_points):
    def asks(category):
        try:
            after(ROLL, Action(Kind.SCORE, category=category), mode=mode)
        except errors.Unconfirmed:
            return True
        return False

    assert asks("yacht")
    assert asks("sixes") == asks_for_points


@pytest.mark.parametrize(
    ("mode", "turns"), [("traditional", 12), ("two_player", 24), ("classic", 13), ("daily", 13)]
)
def test_a_game_ends_when_its_cards_are_full(mode, turns):
    state = whole_game(mode, "seed", in_order)
    assert (len(state.turns), state.status(NOON)) == (turns, Status.FINISHED)
    assert state.round == MODES[mode].rounds


def test_the_higher_total_leads_and_equal_totals_draw():
    def leader(*categories):
        actions = [action for key in categories for action in (ROLL, score(key))]
        return after(*actions, mode="two_player").leader

    assert leader("choice", "yacht") == 0
    assert leader("yacht", "choice") == 1
    assert leader("yacht", "yacht") is None


def test_only_points_banked_before_zero_count():
    state = after(ROLL, mode="rush")
    assert rules.play(state, BANK, at(59.999))[0].totals == [18]
    with pytest.raises(errors.TimeUp):
        rules.play(state, BANK, at(60))
    assert (state.status(at(60)), state.ended_at(at(99))) == (Status.FINISHED, at(60))


def test_a_pause_keeps_the_time_in_hand():
    paused, _ = rules.play(after(mode="rush"), PAUSE, at(10))
    assert (paused.status(at(9999)), paused.seconds_left(at(9999))) == (Status.PLAYING, 50)
    resumed, _ = rules.play(paused, RESUME, at(1000))
    assert resumed.deadline == at(1050)


def test_repeating_a_pause_resume_or_hint_logs_nothing():
    for state, action in [
        (after(PAUSE, mode="rush"), PAUSE),
        (after(mode="rush"), RESUME),
        (after(ROLL, HINT), HINT),
    ]:
        assert rules.play(state, action, at(1)) == (state, None)


def test_a_clock_set_back_gives_no_extra_time():
    assert rules.play(after(mode="rush"), PAUSE, at(-30))[0].seconds_left(at(0)) == 60


def test_an_abandoned_rush_does_not_finish_later():
    assert after(ROLL, ABANDON, mode="rush").status(at(100)) is Status.ABANDONED


@pytest.mark.parametrize(
    ("package", "allowed"),
    [("rules", ("games.rules",)), ("solver", ("games.rules", "games.solver", "numpy"))],
)
def test_the_core_imports_only_what_it_may(package, allowed):
    imported = set()
    for path in Path(rules.__file__).parent.with_name(package).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {prefix + alias.name for alias in node.names}
    outside = {name for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert outside
    assert all(name.startswith(allowed) for name in outside)
