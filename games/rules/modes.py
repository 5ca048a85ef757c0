"""The five ways to play, as values in a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from unicodedata import normalize

from games.rules.cards import CLASSIC, RUSH_PATTERNS, TRADITIONAL, Card, Category
from games.rules.errors import SameNames, UnknownMode


@dataclass(frozen=True, eq=False)
class Mode:
    key: str
    name: str
    card: Card
    seats: int = 1
    confirms_every_commit: bool = False
    miss_preview: str = "0"
    time_limit: timedelta | None = None
    dated: bool = False
    allows_hints: bool = False
    tagline: str = ""  # tells a newcomer how it differs from the others
    short_name: str = ""  # for a phone's header, if the name is too long

    @property
    def timed(self) -> bool:
        return self.time_limit is not None

    @property
    def can_pause(self) -> bool:
        return self.timed

    @property
    def banks(self) -> bool:
        """Whether a turn ends with Bank, which picks the pattern and uses nothing up."""
        return self.timed

    @property
    def has_review(self) -> bool:
        """The solver values the categories left open, so it needs a card that fills up."""
        return not self.banks

    @property
    def carries_streaks(self) -> bool:
        """Every bank scores, so a streak of them would never end."""
        return not self.banks

    @property
    def has_rivals(self) -> bool:
        return self.seats > 1

    @property
    def takes_challenges(self) -> bool:
        """A challenge is one seat filling a card, on dice that are its own."""
        return not (self.has_rivals or self.banks or self.dated)

    @cached_property
    def as_challenge(self) -> "Mode":
        return replace(
            self, name=f"{self.name} challenge", short_name="Challenge", allows_hints=False
        )

    @property
    def categories(self) -> tuple[Category, ...]:
        return RUSH_PATTERNS if self.banks else self.card.categories

    @property
    def rounds(self) -> int | None:
        return None if self.banks else len(self.card.categories)

    def seat_names(self, given: Sequence[str]) -> list[str]:
        """With a stand-in for each that is blank. A solo seat goes unnamed."""
        if not self.has_rivals:
            return []
        names = [*given, *[""] * self.seats][: self.seats]
        return [name or f"Player {seat}" for seat, name in enumerate(names, start=1)]

    def check_names(self, given: Sequence[str]) -> None:
        """Not part of `seat_names`, since stored games may have two seats of one name."""
        seen = set()
        for name in self.seat_names(given):
            if (folded := normalize("NFKC", name).casefold()) in seen:
                raise SameNames(name=name)
            seen.add(folded)

    def needs_confirmation(self, points: int) -> bool:
        return self.confirms_every_commit or points == 0


MODES = {
    mode.key: mode
    for mode in (
        Mode(
            "traditional",
            "Traditional",
            TRADITIONAL,
            allows_hints=True,
            tagline="12 categories, no bonus",
        ),
        Mode("two_player", "Two players", TRADITIONAL, seats=2, tagline="Take turns on one device"),
        Mode(
            "classic",
            "Classic",
            CLASSIC,
            confirms_every_commit=True,
            miss_preview="—",
            allows_hints=True,
            tagline="13 categories, closest to Yahtzee",
        ),
        Mode(
            "rush",
            "60-second Rush",
            CLASSIC,
            time_limit=timedelta(seconds=60),
            tagline="Bank all you can",
            short_name="Rush",
        ),
        Mode(
            "daily",
            "Daily",
            CLASSIC,
            confirms_every_commit=True,
            miss_preview="—",
            dated=True,
            tagline="Same dice for everyone",
        ),
    )
}


def mode_named(key: str) -> Mode:
    if key not in MODES:
        raise UnknownMode(modes=", ".join(MODES))
    return MODES[key]
