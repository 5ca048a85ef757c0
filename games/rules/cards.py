"""The two scorecards, and the patterns that Rush banks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from games.rules.dice import Dice
from games.rules.errors import UnknownCard, UnknownCategory

Scorer = Callable[[Dice], int]


@dataclass(frozen=True, eq=False)
class Category:
    key: str
    name: str
    rule: str
    short_rule: str  # fits half a phone's width
    score: Scorer


@dataclass(frozen=True, eq=False)
class Card:
    name: str
    categories: tuple[Category, ...]

    @property
    def key(self) -> str:
        return self.name.lower()

    @cached_property
    def _by_key(self) -> dict[str, Category]:
        return {category.key: category for category in self.categories}

    def category(self, key: str) -> Category:
        if key not in self._by_key:
            raise UnknownCategory(card=self.name)
        return self._by_key[key]


def _alike(dice: Dice) -> int:
    return max(map(dice.count, dice))


def _is_full_house(dice: Dice) -> bool:
    return _alike(dice) == 3 and len(set(dice)) == 2


def _four_of_them(dice: Dice) -> int:
    return 4 * max(dice, key=dice.count) if _alike(dice) >= 4 else 0


def _sum_if_alike(count: int) -> Scorer:
    return lambda dice: sum(dice) if _alike(dice) >= count else 0


def _run(points: int, *runs: set[int]) -> Scorer:
    return lambda dice: points if any(run.issubset(dice) for run in runs) else 0


def _upper(face: int, name: str) -> Category:
    return Category(
        name.lower(),
        name,
        f"Add up the {face}s",
        f"Sum of {face}s",
        lambda dice: face * dice.count(face),
    )


UPPER = tuple(
    _upper(face, name)
    for face, name in enumerate(("Ones", "Twos", "Threes", "Fours", "Fives", "Sixes"), start=1)
)
YACHT = Category(
    "yacht", "Yacht", "Five alike: 50", "5 alike: 50", lambda dice: 50 if _alike(dice) == 5 else 0
)

TRADITIONAL = Card(
    "Traditional",
    (
        *UPPER,
        Category("choice", "Choice", "Any dice: add up all five", "Sum of all", sum),
        Category(
            "four_of_a_kind",
            "Four of a kind",
            "Four alike: add up those four",
            "4 alike: those 4",
            _four_of_them,
        ),
        Category(
            "full_house",
            "Full house",
            "Three and two: add up all five",
            "3+2: sum of all",
            lambda dice: sum(dice) if _is_full_house(dice) else 0,
        ),
        Category(
            "little_straight",
            "Little straight",
            "Exactly 1-2-3-4-5: 30",
            "1-2-3-4-5: 30",
            _run(30, {1, 2, 3, 4, 5}),
        ),
        Category(
            "big_straight",
            "Big straight",
            "Exactly 2-3-4-5-6: 30",
            "2-3-4-5-6: 30",
            _run(30, {2, 3, 4, 5, 6}),
        ),
        YACHT,
    ),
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
        ),
        Category(
            "four_of_a_kind",
            "Four of a kind",
            "Four alike: add up all five",
            "4 alike: sum of all",
            _sum_if_alike(4),
        ),
        Category(
            "full_house",
            "Full house",
            "Three and two: 25",
            "3+2: 25",
            lambda dice: 25 if _is_full_house(dice) else 0,
        ),
        Category(
            "small_straight",
            "Small straight",
            "Four in a run: 30",
            "Run of 4: 30",
            _run(30, {1, 2, 3, 4}, {2, 3, 4, 5}, {3, 4, 5, 6}),
        ),
        Category(
            "large_straight",
            "Large straight",
            "Five in a run: 40",
            "Run of 5: 40",
            _run(40, {1, 2, 3, 4, 5}, {2, 3, 4, 5, 6}),
        ),
        YACHT,
        Category("chance", "Chance", "Any dice: add up all five", "Sum of all", sum),
    ),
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
    """The first pattern that fits, even where a later one would pay more."""
    return next(pattern for pattern in RUSH_PATTERNS if pattern.score(dice))
