"""The trophies, as rules in one table.

A *feat* is something that one game did. Each game stores its feats as the bits of a number, and a
trophy asks for one feat: once, so many times, or on so many days in a row.
"""

from collections.abc import Callable
from datetime import date, datetime
from enum import IntFlag
from typing import NamedTuple

from games.rules import CLASSIC, TRADITIONAL, Card, State, Status, daily
from games.rules.cards import Family
from games.solver.averages import luck_band, luck_share
from games.solver.par import par_game
from games.solver.skill import skill_of


class Played(NamedTuple):
    """A game, as a feat's rule sees it."""

    state: State
    cost: float | None = None  # None in Rush, which has no review
    day: date | None = None  # a Daily's
    started_at: datetime | None = None
    seat: int = 0  # the player's

    @property
    def score(self) -> int:
        return self.state.totals[self.seat]

    def made(self, family: Family) -> int:
        """How many of the family's categories scored."""
        turns = self.state.turns_of(self.seat)
        return len(
            {each.category for each in turns if each.points and each.category.family is family}
        )

    def score_on(self, card: Card) -> int:
        return self.score if self.fills_a_card and self.state.mode.card is card else 0

    @property
    def fills_a_card(self) -> bool:
        return not self.state.mode.banks

    @property
    def yacht_rolls(self) -> list[int]:
        """How many rolls each Yacht took."""
        return [len(turn.rolls) for turn in self.state.turns_of(self.seat) if turn.is_yacht]

    @property
    def is_sharp(self) -> bool:
        return self.cost is not None and round(skill_of(self.cost)) >= 90

    @property
    def luck_band(self) -> int | None:
        """From 0 for the worst dice to 4 for the best."""
        if self.cost is None:
            return None
        return luck_band(luck_share(self.state.mode.card, self.score, self.cost))

    @property
    def is_in_time(self) -> bool:
        day, start, end = self.day, self.started_at, self.state.logged_end
        return bool(day and start and end and daily.in_time(day, start, end))


class Feat(IntFlag):
    """The values are stored, so they never change.

    A new one needs a migration that sets `Game.feats` to NULL, for a chore to fill in again,
    and deletes every `Subtotal`. So does a trophy that asks for a feat more times than any other.
    """

    FINISHED = 1 << 0
    FULL_HOUSE = 1 << 1
    YACHT = 1 << 2
    BOTH_STRAIGHTS = 1 << 3
    DAILY = 1 << 4
    SHARED_DEVICE_WIN = 1 << 5
    NO_ZEROS = 1 << 6
    TRADITIONAL_200 = 1 << 7
    CLASSIC_300 = 1 << 8
    RUSH_300 = 1 << 9
    FIRST_ROLL_YACHT = 1 << 10
    LUCKY = 1 << 11
    SHARP = 1 << 12
    STORM = 1 << 13
    BEAT_BEST_PLAY = 1 << 14
    FLAWLESS = 1 << 15


_RULES: dict[Feat, Callable[[Played], bool]] = {
    Feat.FINISHED: lambda game: True,
    Feat.FULL_HOUSE: lambda game: game.made(Family.FULL_HOUSE) > 0,
    Feat.YACHT: lambda game: bool(game.yacht_rolls),
    Feat.BOTH_STRAIGHTS: lambda game: game.made(Family.RUN) == 2,
    Feat.DAILY: lambda game: game.is_in_time,
    Feat.SHARED_DEVICE_WIN: lambda game: (
        game.state.mode.has_rivals and game.state.leader == game.seat
    ),
    Feat.NO_ZEROS: lambda game: game.fills_a_card and all(game.state.filled(game.seat).values()),
    Feat.TRADITIONAL_200: lambda game: game.score_on(TRADITIONAL) >= 200,
    Feat.CLASSIC_300: lambda game: game.score_on(CLASSIC) >= 300,
    Feat.RUSH_300: lambda game: not game.fills_a_card and game.score >= 300,
    Feat.FIRST_ROLL_YACHT: lambda game: 1 in game.yacht_rolls,
    Feat.LUCKY: lambda game: game.luck_band == 4,
    Feat.SHARP: lambda game: game.is_sharp,
    Feat.STORM: lambda game: game.is_sharp and game.luck_band == 0,
    Feat.BEAT_BEST_PLAY: lambda game: (
        game.day is not None and game.score > par_game(game.day).totals[0]
    ),
    Feat.FLAWLESS: lambda game: game.cost == 0,
}


def feats_of(game: Played) -> int:
    """The game's feats. One that is unfinished, abandoned or coached has none.

    A Rush ends without a move, so it has its feats all along, and they count once it has ended.
    """
    state = game.state
    status_needed = Status.FINISHED if game.fills_a_card else Status.PLAYING
    if state.coached or state.logged_status is not status_needed:
        return 0
    return sum(feat for feat, is_met in _RULES.items() if is_met(game))


class Trophy(NamedTuple):
    key: str  # exported, so it never changes
    name: str
    rule: str
    feat: Feat
    times: int = 1
    in_a_row: bool = False  # on the Dailies of so many days running


_SEVEN, _THIRTY, _HUNDRED = (
    f"Finish your first attempt at the Daily {days} days in a row." for days in (7, 30, 100)
)

TROPHIES = (
    Trophy("first_game", "First game", "Finish a game.", Feat.FINISHED),
    Trophy("full_house", "Full house", "Score a full house.", Feat.FULL_HOUSE),
    Trophy(
        "both_straights", "Both straights", "Score both straights in one game.", Feat.BOTH_STRAIGHTS
    ),
    Trophy("daily", "First Daily", "Finish a Daily on the day.", Feat.DAILY),
    Trophy("table_win", "Top of the table", "Win on a shared device.", Feat.SHARED_DEVICE_WIN),
    Trophy("yacht", "Yacht", "Score 50 in Yacht.", Feat.YACHT),
    Trophy(
        "first_roll_yacht", "In one roll", "Score a Yacht on a first roll.", Feat.FIRST_ROLL_YACHT
    ),
    Trophy("lucky", "Fair winds", "Finish a game with very lucky dice.", Feat.LUCKY),
    Trophy("no_zeros", "No zeros", "Fill a card without a zero.", Feat.NO_ZEROS),
    Trophy(
        "traditional_200", "Two hundred", "Score 200 on the Traditional card.", Feat.TRADITIONAL_200
    ),
    Trophy("classic_300", "Three hundred", "Score 300 on the Classic card.", Feat.CLASSIC_300),
    Trophy("rush_300", "Quick hands", "Bank 300 in a Rush.", Feat.RUSH_300),
    Trophy("sharp", "Sharp eye", "Reach 90 skill in a game.", Feat.SHARP),
    Trophy("storm", "Storm sailor", "Reach 90 skill with awful dice.", Feat.STORM),
    Trophy(
        "beat_best_play", "Giant killer", "Beat a Daily’s best-play score.", Feat.BEAT_BEST_PLAY
    ),
    Trophy("flawless", "Flawless", "Make the best choice every time in one game.", Feat.FLAWLESS),
    Trophy("streak_7", "A week at sea", _SEVEN, Feat.DAILY, 7, in_a_row=True),
    Trophy("streak_30", "A month at sea", _THIRTY, Feat.DAILY, 30, in_a_row=True),
    Trophy("streak_100", "A long voyage", _HUNDRED, Feat.DAILY, 100, in_a_row=True),
    Trophy("yachts_25", "A fleet", "Score a Yacht in 25 different games.", Feat.YACHT, 25),
    Trophy("sharp_50", "Steady hand", "Play 50 games at 90 skill or more.", Feat.SHARP, 50),
)
