"""The two scorecards, and the patterns that Rush banks."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import combinations_with_replacement

from games.rules.dice import DICE, FACES, Dice
from games.rules.errors import UnknownCard, UnknownCategory
from games.rules.translation import translated

Scorer = Callable[[Dice], int]


class Family(StrEnum):
    """What a category asks of the dice."""

    FACE = "face"  # as many as possible of one face
    ALIKE = "alike"  # three, four or five of any face
    FULL_HOUSE = "full house"
    RUN = "run"
    CATCH_ALL = "catch-all"  # any dice fit


@dataclass(frozen=True, eq=False)
class Category:
    """One row of a scorecard."""

    key: str  # stored in the log and exported, so it never changes
    name: str
    rule: str
    short_rule: str  # for a row with no pattern to draw, in half a phone's width
    score: Scorer
    family: Family = Family.ALIKE
    face: int | None = None  # the one that a FACE category adds up
    runs: tuple[frozenset[int], ...] = ()  # the sets of faces that fill a RUN category
    pattern: Dice = ()  # dice that show what it asks for, with 0 for one that can be anything

    @cached_property
    def fixed_points(self) -> int | None:
        """What the pattern always pays, or None where the dice are added up."""
        paid = {self.score(dice) for dice in combinations_with_replacement(FACES, len(DICE))} - {0}
        return paid.pop() if len(paid) == 1 else None


@dataclass(frozen=True, eq=False)
class Card:
    """A scorecard: its categories, in the order of its rows."""

    name: str
    categories: tuple[Category, ...]
    key: str  # stored and exported, so it never changes

    @property
    def title(self) -> str:
        return f"{self.name} card"

    @cached_property
    def _by_key(self) -> dict[str, Category]:
        return {category.key: category for category in self.categories}

    def category(self, key: str) -> Category:
        if key not in self._by_key:
            raise UnknownCategory(card=translated(self.name))
        return self._by_key[key]


def _alike(dice: Dice) -> int:
    return max(map(dice.count, dice))


def _is_full_house(dice: Dice) -> bool:
    return _alike(dice) == 3 and len(set(dice)) == 2


def _four_of_them(dice: Dice) -> int:
    return 4 * max(dice, key=dice.count) if _alike(dice) >= 4 else 0


def _sum_if_alike(count: int) -> Scorer:
    return lambda dice: sum(dice) if _alike(dice) >= count else 0


def _run(key: str, name: str, rule: str, short_rule: str, points: int, *runs: set[int]) -> Category:
    faces, pattern = tuple(map(frozenset, runs)), tuple(sorted(runs[0]))

    def score(dice: Dice) -> int:
        return points if any(run.issubset(dice) for run in faces) else 0

    return Category(key, name, rule, short_rule, score, Family.RUN, runs=faces, pattern=pattern)


def _upper(face: int, key: str, name: str) -> Category:
    def score(dice: Dice) -> int:
        return face * dice.count(face)

    return Category(key, name, f"Add up the {face}s", f"Sum of {face}s", score, Family.FACE, face)


def _catch_all(key: str, name: str) -> Category:
    return Category(key, name, "Any dice: add up all five", "Sum of all", sum, Family.CATCH_ALL)


UPPER = (
    _upper(1, "ones", "Ones"),
    _upper(2, "twos", "Twos"),
    _upper(3, "threes", "Threes"),
    _upper(4, "fours", "Fours"),
    _upper(5, "fives", "Fives"),
    _upper(6, "sixes", "Sixes"),
)
YACHT = Category(
    "yacht",
    "Yacht",
    "Five alike: 50",
    "5 alike: 50",
    lambda dice: 50 if _alike(dice) == 5 else 0,
    pattern=(5, 5, 5, 5, 5),
)

TRADITIONAL = Card(
    "Traditional",
    (
        *UPPER,
        _catch_all("choice", "Choice"),
        Category(
            "four_of_a_kind",
            "Four of a kind",
            "Four alike: add up those four",
            "4 alike: those 4",
            _four_of_them,
            pattern=(4, 4, 4, 4),
        ),
        Category(
            "full_house",
            "Full house",
            "Three and two: add up all five",
            "3+2: sum of all",
            lambda dice: sum(dice) if _is_full_house(dice) else 0,
            Family.FULL_HOUSE,
            pattern=(5, 5, 5, 2, 2),
        ),
        _run(
            "little_straight",
            "Little straight",
            "Exactly 1-2-3-4-5: 30",
            "1-2-3-4-5: 30",
            30,
            {1, 2, 3, 4, 5},
        ),
        _run(
            "big_straight",
            "Big straight",
            "Exactly 2-3-4-5-6: 30",
            "2-3-4-5-6: 30",
            30,
            {2, 3, 4, 5, 6},
        ),
        YACHT,
    ),
    key="traditional",
)

CLASSIC = Card(
    "Classic",
    (
        *UPPER,
        Category(
            "three_of_a_kind",
            "Three of a kind",
            "Three alike: add up all five",
            "3 alike: sum of all",
            _sum_if_alike(3),
            pattern=(3, 3, 3, 0, 0),
        ),
        Category(
            "four_of_a_kind",
            "Four of a kind",
            "Four alike: add up all five",
            "4 alike: sum of all",
            _sum_if_alike(4),
            pattern=(4, 4, 4, 4, 0),
        ),
        Category(
            "full_house",
            "Full house",
            "Three and two: 25",
            "3+2: 25",
            lambda dice: 25 if _is_full_house(dice) else 0,
            Family.FULL_HOUSE,
            pattern=(5, 5, 5, 2, 2),
        ),
        _run(
            "small_straight",
            "Small straight",
            "Four in a row: 30",
            "Run of 4: 30",
            30,
            {1, 2, 3, 4},
            {2, 3, 4, 5},
            {3, 4, 5, 6},
        ),
        _run(
            "large_straight",
            "Large straight",
            "Five in a row: 40",
            "Run of 5: 40",
            40,
            {1, 2, 3, 4, 5},
            {2, 3, 4, 5, 6},
        ),
        YACHT,
        _catch_all("chance", "Chance"),
    ),
    key="classic",
)

CARDS = {card.key: card for card in (TRADITIONAL, CLASSIC)}

RUSH_PATTERNS = tuple(
    CLASSIC.category(key)
    for key in (
        "yacht",
        "large_straight",
        "small_straight",
        "full_house",
        "four_of_a_kind",
        "three_of_a_kind",
        "chance",
    )
)


def card_named(key: str) -> Card:
    if key not in CARDS:
        raise UnknownCard(cards=" or ".join(CARDS))
    return CARDS[key]


def bank_pattern(dice: Dice) -> Category:
    """The pattern that Bank takes: the first that fits, even if a later one pays more."""
    return next(pattern for pattern in RUSH_PATTERNS if pattern.score(dice))
