from games.models.challenge import Challenge, VacatedPlace
from games.models.clubs import Club, Membership, SetAside
from games.models.daily import DailyBoard, PeriodTotal, Standing
from games.models.game import Game, GameQuerySet
from games.models.identity import DeviceLink, GuestKey, Identity, SignOn
from games.models.imports import Import, ImportBatch
from games.models.moderation import Clearance, Evidence, PlayerEvidence, Removal, Unweighed
from games.models.move import Move
from games.models.new_name import NewName
from games.models.player import Player, RetiredName, User
from games.models.review import Exercise, Mistake, PracticeSet, Repeat, Review
from games.models.sharing import Claim, Share
from games.models.subtotal import Subtotal

__all__ = [
    "Challenge",
    "Claim",
    "Clearance",
    "Club",
    "DailyBoard",
    "DeviceLink",
    "Evidence",
    "Exercise",
    "Game",
    "GameQuerySet",
    "GuestKey",
    "Identity",
    "Import",
    "ImportBatch",
    "Membership",
    "Mistake",
    "Move",
    "NewName",
    "PeriodTotal",
    "Player",
    "PlayerEvidence",
    "PracticeSet",
    "Removal",
    "Repeat",
    "RetiredName",
    "Review",
    "SetAside",
    "Share",
    "SignOn",
    "Standing",
    "Subtotal",
    "Unweighed",
    "User",
    "VacatedPlace",
]
