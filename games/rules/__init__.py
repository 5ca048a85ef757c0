"""The rule book: immutable values and pure functions, on the standard library alone."""

from games.rules.cards import (
    CARDS,
    CLASSIC,
    RUSH_PATTERNS,
    TRADITIONAL,
    Card,
    Category,
    bank_pattern,
    card_named,
)
from games.rules.dice import Dice, Hold, face, fingerprint
from games.rules.errors import Refusal, StaleStep
from games.rules.modes import MODE_NAMES, MODES, PARTY, Mode, mode_named, seated
from games.rules.moves import Action, Kind, LogEntry, play, state_after
from games.rules.state import Roll, State, Status, Turn, new_game

__all__ = [
    "CARDS",
    "CLASSIC",
    "MODES",
    "MODE_NAMES",
    "PARTY",
    "RUSH_PATTERNS",
    "TRADITIONAL",
    "Action",
    "Card",
    "Category",
    "Dice",
    "Hold",
    "Kind",
    "LogEntry",
    "Mode",
    "Refusal",
    "Roll",
    "StaleStep",
    "State",
    "Status",
    "Turn",
    "bank_pattern",
    "card_named",
    "face",
    "fingerprint",
    "mode_named",
    "new_game",
    "play",
    "seated",
    "state_after",
]
