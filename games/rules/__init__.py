"""The rule book: immutable values and pure functions, on the standard library alone."""

from games.rules.cards import CLASSIC, RUSH_PATTERNS, TRADITIONAL, Card, Category, bank_pattern
from games.rules.dice import Dice, Hold, face, fingerprint
from games.rules.errors import Refusal, StaleStep
from games.rules.modes import MODES, Mode, mode_named
from games.rules.moves import Action, Entry, Kind, play, replay
from games.rules.state import Roll, State, Status, Turn, new_game

__all__ = [
    "CLASSIC",
    "MODES",
    "RUSH_PATTERNS",
    "TRADITIONAL",
    "Action",
    "Card",
    "Category",
    "Dice",
    "Entry",
    "Hold",
    "Kind",
    "Mode",
    "Refusal",
    "Roll",
    "StaleStep",
    "State",
    "Status",
    "Turn",
    "bank_pattern",
    "face",
    "fingerprint",
    "mode_named",
    "new_game",
    "play",
    "replay",
]
