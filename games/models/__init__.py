from games.models.boards import DailyBoard, Removal, Standing
from games.models.challenge import Challenge
from games.models.clubs import Club, Membership, SetAside
from games.models.device_link import DeviceLink
from games.models.evidence import Clearance, Evidence, PlayerEvidence, Unweighed
from games.models.game import Game, GameQuerySet
from games.models.identity import Identity
from games.models.move import Move
from games.models.player import Player, User
from games.models.practice import Exercise, PracticeSet, Repeat
from games.models.review import Mistake, Review
from games.models.share import Share
from games.models.sign_on import SignOn
from games.models.totals import PeriodTotal

__all__ = [
    "Challenge",
    "Clearance",
    "Club",
    "DailyBoard",
    "DeviceLink",
    "Evidence",
    "Exercise",
    "Game",
    "GameQuerySet",
    "Identity",
    "Membership",
    "Mistake",
    "Move",
    "PeriodTotal",
    "Player",
    "PlayerEvidence",
    "PracticeSet",
    "Removal",
    "Repeat",
    "Review",
    "SetAside",
    "Share",
    "SignOn",
    "Standing",
    "Unweighed",
    "User",
]
