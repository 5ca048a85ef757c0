"""How a game changes: a state and an action give a new state and its log entry, or a refusal."""

from collections.abc import Callable, Iterable
from datetime import datetime
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from games.rules import errors
from games.rules.cards import bank_pattern
from games.rules.dice import DICE, Dice, Hold, dice_after
from games.rules.state import Roll, State, Status, Turn
from games.rules.translation import translated


class Kind(StrEnum):
    ROLL = "roll"
    HOLD = "hold"
    SCORE = "score"
    BANK = "bank"
    HINT = "hint"
    PAUSE = "pause"
    RESUME = "resume"
    ABANDON = "abandon"


class Action(NamedTuple):
    """What a player asks for."""

    kind: Kind
    step: int | None = None  # the step that the player was looking at, where it matters
    held: Hold = ()
    category: str = ""
    confirmed: bool = False


class LogEntry(NamedTuple):
    """What happened: one line of the log."""

    kind: str
    at: datetime
    held: Hold = ()
    dice: Dice = ()
    category: str = ""
    points: int | None = None


def play(state: State, action: Action, now: datetime) -> tuple[State, LogEntry | None]:
    """Returns the state after an action, and its log entry, or raises a Refusal.

    There is no entry for a hold, nor for a pause, resume or hint that is already in force.
    """
    if action.step is not None and action.step != state.step:
        raise errors.StaleStep
    if state.out_of_time(now):
        raise errors.TimeUp
    if state.logged_status is not Status.PLAYING:
        raise errors.GameOver
    if state.paused and action.kind not in (Kind.PAUSE, Kind.RESUME, Kind.ABANDON):
        raise errors.Paused
    if action.kind is Kind.HOLD:
        return state._replace(held=_checked_hold(state, action.held)), None
    entry = _DECIDE[action.kind](state, action, now)
    return (_advance(state, entry) if entry else state), entry


def state_after(start: State, log: Iterable[LogEntry]) -> State:
    """The state that a log leads to. It does not check the entries: `audit` does."""
    return reduce(_advance, log, start)


def was_played(state: State, action: Action) -> bool:
    """Whether this very roll or commit is the one that the game made at the action's step."""
    made: list[Action] = []
    for turn in state.turns:
        made += [Action(Kind.ROLL, held=roll.held) for roll in turn.rolls]
        scored = Action(Kind.SCORE, category=turn.category.key)
        made.append(Action(Kind.BANK) if state.mode.banks else scored)
    made += [Action(Kind.ROLL, held=roll.held) for roll in state.rolls]
    category = action.category if action.kind is Kind.SCORE else ""
    sent = Action(action.kind, None, tuple(sorted(set(action.held))), category)
    return action.step is not None and made[action.step : action.step + 1] == [sent]


def _checked_hold(state: State, held: Hold) -> Hold:
    if any(die not in DICE for die in held):
        raise errors.UnknownDie
    _require_dice(state, "hold any")
    if not state.rolls_left:
        raise errors.HoldTooLate
    return tuple(sorted(set(held)))


def _require_dice(state: State, action: str) -> None:
    if not state.rolls:
        raise errors.NotRolledYet(action=action)


def _require_mode(state: State, allowed: bool, action: str) -> None:
    if not allowed:
        raise errors.NotInThisMode(action=action, mode=translated(state.mode.name))


def _roll(state: State, action: Action, now: datetime) -> LogEntry:
    if not state.rolls_left:
        raise errors.NoRollsLeft
    held = _checked_hold(state, action.held) if action.held else ()
    if len(held) == len(DICE):
        raise errors.AllHeld
    holds = [*(roll.held for roll in state.rolls), held]
    return LogEntry(Kind.ROLL, now, held, dice_after(state.seed, len(state.turns), holds[1:]))


def _score(state: State, action: Action, now: datetime) -> LogEntry:
    _require_mode(state, not state.mode.banks, "pick a category")
    category = state.mode.card.category(action.category)
    _require_dice(state, "score")
    if category in state.filled(state.seat):
        raise errors.CategoryUsed(category=translated(category.name))
    points = category.score(state.dice)
    if state.mode.needs_confirmation(points) and not action.confirmed:
        raise errors.Unconfirmed(points=points, category=translated(category.name))
    return LogEntry(Kind.SCORE, now, (), state.dice, category.key, points)


def _bank(state: State, action: Action, now: datetime) -> LogEntry:
    _require_mode(state, state.mode.banks, "bank")
    _require_dice(state, "bank")
    pattern = bank_pattern(state.dice)
    return LogEntry(Kind.BANK, now, (), state.dice, pattern.key, pattern.score(state.dice))


def _hint(state: State, action: Action, now: datetime) -> LogEntry | None:
    _require_mode(state, state.mode.allows_hints, "take a hint")
    _require_dice(state, "ask for a hint")
    return None if state.hinted_step == state.step else LogEntry(Kind.HINT, now)


def _pause(state: State, action: Action, now: datetime) -> LogEntry | None:
    _require_mode(state, state.mode.can_pause, "pause")
    return None if state.paused else LogEntry(Kind.PAUSE, now)


def _resume(state: State, action: Action, now: datetime) -> LogEntry | None:
    _require_mode(state, state.mode.can_pause, "resume a clock")
    return LogEntry(Kind.RESUME, now) if state.paused else None


def _abandon(state: State, action: Action, now: datetime) -> LogEntry:
    return LogEntry(Kind.ABANDON, now)


_DECIDE: dict[Kind, Callable[[State, Action, datetime], LogEntry | None]] = {
    Kind.ROLL: _roll,
    Kind.SCORE: _score,
    Kind.BANK: _bank,
    Kind.HINT: _hint,
    Kind.PAUSE: _pause,
    Kind.RESUME: _resume,
    Kind.ABANDON: _abandon,
}


def _advance(state: State, entry: LogEntry) -> State:
    clock = state.clock
    match entry.kind:
        case Kind.ROLL:
            rolls = (*state.rolls, Roll(entry.held, entry.dice))
            return state._replace(rolls=rolls, held=entry.held, step=state.step + 1)
        case Kind.SCORE | Kind.BANK:
            return _committed(state, entry)
        case Kind.HINT:
            return state._replace(hinted_step=state.step)
        case Kind.PAUSE:
            return state._replace(clock=clock.stopped(entry.at) if clock else None)
        case Kind.RESUME:
            return state._replace(clock=clock.started(entry.at) if clock else None)
        case Kind.ABANDON:
            return state._replace(
                clock=clock.stopped(entry.at) if clock else None,
                held=(),
                logged_status=Status.ABANDONED,
                logged_end=entry.at,
            )
    raise ValueError(f"{entry.kind!r} is not a kind of log entry.")


def _committed(state: State, entry: LogEntry) -> State:
    mode = state.mode
    turn = Turn(state.seat, state.rolls, mode.card.category(entry.category), entry.points or 0)
    state = state._replace(turns=(*state.turns, turn), rolls=(), held=(), step=state.step + 1)
    if len(state.turns) // mode.seats == mode.rounds:
        return state._replace(logged_status=Status.FINISHED, logged_end=entry.at)
    return state
