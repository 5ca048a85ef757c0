from games.models.boards import DailyBoard, Removal, Standing
from games.models.evidence import Clearance, Evidence, PlayerEvidence, Unweighed
from games.models.game import Game, GameQuerySet
from games.models.identity import Identity
from games.models.move import Move
from games.models.player import Player, User
from games.models.review import Mistake, Review
from games.models.totals import PeriodTotal

__all__ = [
    "Clearance",
    "DailyBoard",
    "Evidence",
    "Game",
    "GameQuerySet",
    "Identity",
    "Mistake",
    "Move",
    "PeriodTotal",
    "Player",
    "PlayerEvidence",
    "Removal",
    "Review",
    "Standing",
    "Unweighed",
    "User",
]
