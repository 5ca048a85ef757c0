"""Ways to choose a legal action in a state."""

from datetime import UTC, datetime

from games import rules
from games.rules import MODES, Action, Kind, Status
from games.solver import Position

NOON = datetime(2026, 12, 25, 12, tzinfo=UTC)
ROLL = Action(Kind.ROLL)


def score(category):
    return Action(Kind.SCORE, category=category, confirmed=True)


def open_categories(state):
    return [each.key for each in state.mode.categories if each not in state.filled(state.seat)]


def in_order(state):
    """One roll a turn, down the card."""
    if not state.rolls:
        return ROLL
    return Action(Kind.BANK) if state.mode.timed else score(open_categories(state)[0])


def best(state):
    return Position.of(state).best.action if state.rolls else ROLL


def at_random(random):
    def choose(state):
        if not state.rolls:
            return ROLL
        if state.can_hold and random.random() < 0.6:
            return Action(Kind.ROLL, held=tuple(random.sample(range(5), random.randint(0, 4))))
        if state.mode.timed:
            return Action(Kind.BANK)
        return score(random.choice(open_categories(state)))

    return choose


def following(turns):
    def choose(state):
        turn = turns[len(state.turns)]
        if len(state.rolls) == len(turn.rolls):
            return score(turn.category.key)
        return Action(Kind.ROLL, held=turn.rolls[len(state.rolls)].held)

    return choose


def after(*actions, mode="traditional", seed="2026-12-25", now=NOON):
    state = rules.new_game(MODES[mode], seed, now)
    for action in actions:
        state, _ = rules.play(state, action, now)
    return state


def whole_game(mode, seed, choose):
    state = after(mode=mode, seed=seed)
    while state.logged_status is Status.PLAYING:
        state, _ = rules.play(state, choose(state), NOON)
    return state
