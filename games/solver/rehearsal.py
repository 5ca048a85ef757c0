"""Ways to play a Daily whose dice are known, for the demo and for testing the evidence."""

from collections.abc import Sequence
from datetime import date

from games.rules import Action, Hold, Kind, State, Turn
from games.rules.dice import dice_after
from games.solver import foresight
from games.solver.hands import HOLDS, hand_row
from games.solver.par import Choose, perfect_game, play_out
from games.solver.positions import Position
from games.solver.review import review_seat


def following(turns: Sequence[Turn]) -> Choose:
    def choose(state: State) -> Action:
        turn = turns[len(state.turns)]
        if len(state.rolls) == len(turn.rolls):
            return Action(Kind.SCORE, category=turn.category.key, confirmed=True)
        return Action(Kind.ROLL, held=turn.rolls[len(state.rolls)].held)

    return choose


def luckiest(state: State) -> Action:
    """Takes the reroll that is about to beat its odds by most."""
    position = Position.of(state)
    if not position.rolls_left:
        return position.best.action
    values = foresight.values_after_a_roll(position)
    so_far = [roll.held for roll in state.rolls[1:]]

    def luck(hold: Hold) -> float:
        dice = dice_after(state.seed, len(state.turns), [*so_far, hold])
        return float(values[hand_row(dice)]) - position.reroll(hold).value

    return position.reroll(max(HOLDS, key=luck)).action


def blatant(day: date) -> Choose:
    """A way to play the day that gets flagged: the perfect line, or else `luckiest`."""
    perfect = following(perfect_game(day))
    state = play_out(day, perfect)
    strength = foresight.weigh(state, review_seat(state, 0)).strength
    return perfect if foresight.evidence(strength) >= foresight.GAME_FLAG else luckiest
