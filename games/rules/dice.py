"""Where faces come from: every die has its own stream, fixed by the game's seed."""

from collections.abc import Sequence
from hashlib import sha256

DICE = range(5)
FACES = range(1, 7)
ROLLS_PER_TURN = 3

Dice = tuple[int, ...]  # five faces, in tray order
Hold = tuple[int, ...]  # the places of the held dice, ascending


def face(seed: str, die: int, turn: int, times_rolled: int) -> int:
    """The face that a die shows on one roll. Frozen: every stored game depends on it."""
    digest = sha256(f"{seed}:{die}:{3 * turn + times_rolled}".encode()).digest()
    return 1 + int.from_bytes(digest, "big") % 6


def dice_after(seed: str, turn: int, rerolls: Sequence[Hold]) -> Dice:
    """The faces after a turn's opening roll and one reroll around each of these holds."""
    return tuple(face(seed, die, turn, sum(die not in held for held in rerolls)) for die in DICE)


def fingerprint(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()
