"""Positions worth practising, found by simulating games."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from games.rules import MODES, Card, Category, Dice, Roll, State, Turn, card_named
from games.rules.cards import YACHT
from games.rules.dice import DICE, FACES, ROLLS_PER_TURN
from games.solver.habits import habit_of
from games.solver.positions import Option, Position
from games.solver.review import Decision
from games.solver.values import all_open, bit_of

CLEAR = 0.5  # points by which the best option must beat every other
TEMPTING = 4  # a wrong option tempts if it is among this many of the best
SEARCHED = 3_000  # positions, before giving up on a habit


class Scene(NamedTuple):
    """A position with the scores on its card, which is all that a board shows."""

    card: Card
    filled: tuple[tuple[Category, int], ...]
    dice: Dice
    rolls_left: int

    @classmethod
    def of(cls, state: State) -> "Scene":
        filled = tuple(state.filled(state.seat).items())
        return cls(state.mode.card, filled, state.dice, state.rolls_left)

    @classmethod
    def from_code(cls, code: str) -> "Scene":
        card_key, dice, rolls_left, *scores = code.split()
        card, pairs = card_named(card_key), [each.split("=") for each in scores]
        filled = tuple((card.category(key), int(points)) for key, points in pairs)
        return cls(card, filled, tuple(map(int, dice)), int(rolls_left))

    @property
    def code(self) -> str:
        """The scene as it is stored, such as `classic 33515 2 ones=3 chance=22`."""
        scores = [f"{category.key}={points}" for category, points in self.filled]
        dice = "".join(map(str, self.dice))
        return " ".join([self.card.key, dice, str(self.rolls_left), *scores])

    @property
    def state(self) -> State:
        turns = tuple(Turn(0, (), category, points) for category, points in self.filled)
        rolls = (Roll((), self.dice),) * (ROLLS_PER_TURN - self.rolls_left)
        return State(MODES[self.card.key], "", None, turns, rolls)

    @property
    def position(self) -> Position:
        used = sum(bit_of(self.card, category) for category, _ in self.filled)
        return Position(self.card, all_open(self.card) ^ used, self.dice, self.rolls_left)


def decision_at(state: State, tried: Option) -> Decision:
    """Describes a try in practice as a review's decision, without playing out the turn."""
    position = Position.of(state)
    ends_in = tried.category or position.turn.open[0]
    banked, cost = state.totals[0], position.cost(tried)
    return Decision(state.round, len(state.rolls), banked, position, tried, ends_in, 0.0, cost)


def is_slip_of_the_finger(decision: Decision) -> bool:
    """Whether the player passed over a Yacht that was the best play. Nobody needs that lesson."""
    position = decision.position
    return position.best.category is YACHT and YACHT.score(position.dice) > 0


def fresh_scene(card: Card, habit: str, random: Random) -> Scene | None:
    """Finds a position with a clear best answer and a tempting wrong one of this habit.

    Returns None if the search runs out.
    """
    for scene, position in islice(_simulated(card, random), SEARCHED):
        if _tempts(position, habit):
            return scene
    return None


def _tempts(position: Position, habit: str) -> bool:
    wrong = position.top_options(TEMPTING)[1:]
    if not wrong or position.cost(wrong[0]) < CLEAR or YACHT.score(position.dice):
        return False
    return any(each and each.key == habit for each in (habit_of(position, o) for o in wrong))


def _simulated(card: Card, random: Random) -> Iterator[tuple[Scene, Position]]:
    """Yields the positions of endless games of best play, shuffled so that no round is favoured."""
    while True:
        game = list(_game(card, random))
        random.shuffle(game)
        yield from game


def _game(card: Card, random: Random) -> Iterator[tuple[Scene, Position]]:
    filled: tuple[tuple[Category, int], ...] = ()
    for _ in card.categories:
        kept: dict[int, int] = {}
        for rolls_left in reversed(range(ROLLS_PER_TURN)):
            dice = tuple(kept.get(die) or random.choice(FACES) for die in DICE)
            scene = Scene(card, filled, dice, rolls_left)
            position = scene.position
            yield scene, position
            if category := position.best.category:
                filled += ((category, category.score(dice)),)
                break
            kept = {die: dice[die] for die in position.best.hold}
